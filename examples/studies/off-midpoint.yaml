# Do agents copy where the examples close, or just head for the middle?
#
#   haggle run off-midpoint.yaml --model PROVIDER:NAME --out run.db
name: off-midpoint
repeats: 20
scenarios: {builtin: house}
both: {moves: declared, temperature: 1, shots: 5, setting: varied_ratio_varied_zopa}

conditions:
  - name: "{method}/seller_gets_{seller_share}"
    sweep:
      method:
        few_shot: {}
        # It works back from each deal as if that were fair, so it may well
        # ignore the shift. That is the question.
        few_shot_cot:
          both: {chain_of_thought: true}
      seller_share: [0.5, 0.25, 0.75]
