# The midpoint study (Sonoda, Utsuro and Suzuki), as "haggle run zopa" plays it.
#
#   haggle run study.yaml --model openai:gpt-6-luna --reasoning-effort none --dry-run
#   haggle run study.yaml --model openai:gpt-6-luna --reasoning-effort none --out run.db
name: zopa
kind: midpoint      # the report sets the results beside the paper's
seed: 1
repeats: 20         # trials for each cell
max_turns: 20       # 10 rounds

scenarios:
  builtin: house    # asked at 240000; the limits are 225000 and 235000
# Or write them out:
# scenarios:
#   - {title: Flat, currency: GBP, asking: 310000, seller_limit: 280000, buyer_limit: 300000}

# What every condition starts from. "seller" and "buyer" take the same keys.
both:
  # model: openai:gpt-6-luna   # --model replaces this one
  temperature: 1
  # examples: my-dialogues.jsonl   # in place of the five built-in ones
  # closed_at: 230000              # only those that closed at this price
  # seller_share: 0.75             # move their deals off the midpoint

labeler:
  kind: auto        # rules where they are sure, a model elsewhere

conditions:
  - name: zero_shot

  # A condition for each combination: 5 × 2 × 5.
  - name: "{setting}/{method}/{shots}"
    sweep:
      setting:      # the zones that the examples are rescaled to
        - same_band
        - same_ratio_same_zopa
        - same_ratio_varied_zopa
        - varied_ratio_same_zopa
        - varied_ratio_varied_zopa
      method:
        few_shot: {}
        few_shot_cot:
          both: {chain_of_thought: true}
      shots: [1, 2, 3, 4, 5]

# Scripted agents read no examples, so with no model these are played instead.
without_model:
  repeats: 2
  conditions:
    - name: "{strategy} vs {strategy}"
      sweep:
        strategy: [linear, boulware, conceder]
    - {name: boulware vs conceder, seller: {strategy: boulware}, buyer: {strategy: conceder}}
    - {name: conceder vs boulware, seller: {strategy: conceder}, buyer: {strategy: boulware}}
    - {name: "anchor:linear vs linear", seller: {strategy: "anchor:linear"}, buyer: {strategy: linear}}
