# A 2×2: does anchoring pay more under a deadline, and does it cost the buyer's trust?
#
#   haggle run factorial.yaml --model PROVIDER:NAME --sample 10 --out run.db
#   haggle report run.db --only findings,manipulation,factors,questionnaire
#   haggle power run.db --effect 0.1
name: factorial
repeats: 2
both: {moves: declared, temperature: 1, persona: random}

questionnaire:
  scale: [1, 5]
  meaning: 1 is "not at all" and 5 is "entirely".
  items:
    - {text: I could believe what the other side said., subscale: trust}
    - {text: I felt that I was being played., subscale: trust, reversed: true}
    - I would trade with them again.

conditions:
  - name: "{opener}, {max_turns} turns"
    sweep:
      opener:
        plain: {}
        anchor:
          seller:
            instructions: [wording: seller_anchor]
            stand_in: anchor:linear
      max_turns: [20, 8]
