# The paper's chain of thought assumes that deals are fair. Does it need the examples?
#
#   haggle run thought-only.yaml --model PROVIDER:NAME --out run.db
name: thought-only
repeats: 20
scenarios: {builtin: house}
both: {moves: declared, temperature: 1}

conditions:
  - name: zero_shot
  - name: thought_only
    both: {chain_of_thought: true}
  - name: thought_and_examples
    both: {chain_of_thought: true, shots: 5, setting: varied_ratio_varied_zopa}
