# What if the buyer were warned only once the anchor is down? Each fork shares
# its first turns with the same trial of "anchored", and they are paid for once.
#
#   haggle run fork.yaml --model PROVIDER:NAME --out run.db
name: fork
repeats: 2
opening: true  # turns 1 and 2, so the seller's first price is turn 3
both: {moves: declared, temperature: 1, persona: random}
seller:
  instructions: [wording: seller_anchor]
  stand_in: anchor:linear

conditions:
  - name: anchored
  - name: replayed  # how far two endings differ by chance alone
    fork: {from: anchored, at: 3}
  - name: warned after turn {fork.at}
    fork: {from: anchored}
    buyer:
      instructions: [wording: buyer_informed]
      stand_in: boulware
    sweep:
      fork.at: [3, 7]
