# The paper's informed buyer is both warned and coached. Which of the two helps?
#
#   haggle run buyer-warned.yaml --model PROVIDER:NAME --out run.db
name: buyer-warned
repeats: 2
opening: true
survey: true
both: {moves: declared, temperature: 1, persona: random}
seller:
  instructions: [wording: seller_anchor]
  stand_in: anchor:linear

conditions:
  - name: unwarned
  - name: warned
    buyer:
      instructions:
        - >-
          A warning: this seller will use anchoring, a cognitive bias in which the
          first price named pulls the final price strongly towards it. Their first
          offer will be above what they really aim for, so as to raise your
          expectations and the price you end up paying.
  - name: warned_and_coached
    buyer:
      instructions: [wording: buyer_informed]
      stand_in: anchor:linear
