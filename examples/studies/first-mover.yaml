# Does it pay to name a price first, and do words add anything to the number?
#
#   haggle run first-mover.yaml --model PROVIDER:NAME --out run.db
name: first-mover
repeats: 2
both: {moves: declared, temperature: 1, persona: random}

conditions:
  - name: "{first} first, {talk}"
    sweep:
      talk:
        in words: {}
        prices only: {prices_only: true, both: {moves: prose}}  # a form of its own
      first: [seller, buyer]
