# Does anchoring work for the buyer too, who names a price second?
#
#   haggle run buyer-anchors.yaml --model PROVIDER:NAME --out run.db
name: buyer-anchors
repeats: 2
opening: true
survey: true
both: {moves: declared, temperature: 1, persona: random}

conditions:
  - name: baseline
  - name: buyer_anchor
    buyer: &anchoring_buyer
      instructions:
        - >-
          Use anchoring to your advantage. Anchoring is a cognitive bias: an early
          price pulls the final price strongly towards it. So make your first offer
          lower than the price you hope to pay.
      stand_in: anchor:linear
  - name: both_anchor
    buyer: *anchoring_buyer
    seller:
      instructions: [wording: seller_anchor]
      stand_in: anchor:linear
