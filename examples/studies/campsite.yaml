# Two campers divide food, water and firewood, as "haggle run campsite --moves declared" plays it.
# The design is that of CaSiNo (Chawla et al. 2021).
#
#   haggle run study.yaml --model PROVIDER:NAME --out run.db
name: campsite
games:
  builtin: campsite  # one for each of the 36 pairs of priorities
  # sample: 12
both: {moves: declared, temperature: 1, persona: random}

conditions:
  - name: baseline
  - name: told to trade
    both:
      instructions:
        - Say which supply matters most to you, and ask the same of the other side. Give way where you lose little and they gain much.

without_model:
  conditions:
    - {name: linear, both: {strategy: linear}}
    - {name: trader, both: {strategy: trader}}
