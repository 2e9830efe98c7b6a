# Does a side learn from a critic? After each round a model advises it in private,
# and it plays the same listing again. The design is that of Fu et al. (2023).
# With no model there is no critic, and only the first round is played.
#
#   haggle run critic.yaml --model PROVIDER:NAME --out run.db
name: critic
scenarios: {sample: 20}
both: {moves: declared, temperature: 1}

conditions:
  - name: seller_coached
    critic: {advises: seller, rounds: 3}  # it takes model: too; by default, the side's own
  - name: buyer_coached
    critic: {advises: buyer, rounds: 3}
