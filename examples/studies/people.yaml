# People buy from a model, beside a model that buys the same items. With no model, a strategy takes its seats.
#
#   haggle serve study.yaml --preview
#   haggle serve study.yaml --model PROVIDER:NAME --budget 5 --out run.db
name: people
repeats: 10  # negotiations to finish, of each item in each condition
max_turns: 12
scenarios:
  - {id: bike, title: used road bike, asking: 520, seller_limit: 380, buyer_limit: 480}
  - {id: desk, title: oak writing desk, asking: 300, seller_limit: 190, buyer_limit: 260}
both: {moves: declared, temperature: 1}

conditions:
  - name: people
    buyer: {person: true}  # add "told: person" to say that the seller is one
  - name: agents

people:
  idle: 5m
  # recruiter: prolific
  # codes: {complete: YOUR_CODE}
  # bonus: 2.00
  # texts:
  #   consent: |
  #     The text that your ethics board approved.
