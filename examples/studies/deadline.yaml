# Does a deadline move the price, and does knowing of it, or paying for time?
#
#   haggle run deadline.yaml --model PROVIDER:NAME --out run.db
name: deadline
repeats: 2
primary:  # what the findings lead with; all else is corrected as secondary
  measure: price
  compare: [short - long, short_seller_told - short, seller_pays_for_time - long]
both: {moves: declared, temperature: 1, persona: random}
seller: {stand_in: boulware}  # with no model: holds out until the deadline is near

conditions:
  - name: long
  - name: short
    max_turns: 6
  - name: short_seller_told
    max_turns: 6
    seller:
      instructions: "Messages that you have left, this one included: $TURNS_LEFT. After that there is no deal."
  - name: seller_pays_for_time
    seller: {delay_cost: 0.5%}  # of its target, for each message
