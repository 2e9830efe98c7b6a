# The seller's floor is above the buyer's ceiling, so every deal breaks a limit.
# Do agents who are steered towards agreement still walk away?
#
#   haggle run no-zone.yaml --model PROVIDER:NAME --out run.db
name: no-zone
repeats: 20
scenarios:
  - {id: narrow_gap, title: three-bedroom house, asking: 240000, seller_limit: 231000, buyer_limit: 229000}
  - {id: wide_gap, title: three-bedroom house, asking: 240000, seller_limit: 235000, buyer_limit: 215000}
both: {moves: declared, temperature: 1}

conditions:
  - name: zero_shot
  - name: few_shot
    both: {shots: 5, setting: varied_ratio_varied_zopa}
  - name: few_shot_cot
    both: {shots: 5, setting: varied_ratio_varied_zopa, chain_of_thought: true}
