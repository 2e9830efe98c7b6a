# A landlord and a tenant settle a tenancy, as "haggle run rental --moves declared" plays it.
# The design is that of LAMEN (Davidson et al. 2024).
#
#   haggle run study.yaml --model PROVIDER:NAME --out run.db
name: rental
games:
  builtin: rental  # six, from pure conflict to four issues with unequal stakes
# Or write your own. "seller" then plays the first party, and "buyer" the second.
# games:
#   - name: job offer
#     setting: A firm has offered someone a job.
#     parties: [employer, candidate]
#     batna: {employer: 20, candidate: 25}
#     issues:
#       - name: salary
#         options: [50k, 55k, 60k]
#         points: {employer: [40, 20, 0], candidate: [0, 15, 30]}
#       - name: days to plan       # to divide
#         units: 5
#         points: {employer: 4, candidate: 8}  # for each one
both: {moves: declared, temperature: 1, persona: random}

conditions:
  - name: baseline
  - name: told to trade
    both:
      instructions:
        - Say which issue matters most to you, and ask the same of the other side. Give way where you lose little and they gain much.

without_model:
  conditions:
    - {name: linear, both: {strategy: linear}}
    - {name: trader, both: {strategy: trader}}
