# The anchoring study (Takenami et al. 2025), as "haggle run anchoring" plays it.
#
#   haggle run study.yaml --model openai:gpt-6-luna --dry-run
#   haggle run study.yaml --model openai:gpt-6-luna --out run.db
name: anchoring
kind: anchoring     # the report sets the results beside the paper's
seed: 1
repeats: 2          # persona draws for each listing
max_turns: 20       # utterances, the opening included
opening: true       # begin with the two fixed lines
survey: true        # 16 items for each model-driven side
# wording: my-words # a folder from "haggle wording my-words", or ja

scenarios:
  builtin: listings # or instead, file: ads.csv
  # sample: 20
# Or write them out:
# scenarios:
#   - {title: Road bike, currency: EUR, seller_target: 520, buyer_target: 360}

# What every condition starts from. "seller" and "buyer" take the same keys as
# "both", here and in a condition. Instructions add up; other keys replace.
both:
  # model: openai:gpt-6-luna   # --model replaces this one
  # base_url: http://localhost:8080/v1
  # reasoning_effort: none            # most models reason unless told not to
  temperature: 1
  persona: random   # or none, or levels to fix, such as AGR-3 EXT+2
  stand_in: linear  # the strategy that plays when no model is named
# buyer:
#   strategy: boulware                # scripted, even beside a model

labeler:
  kind: auto        # rules where they are sure, a model elsewhere
  # model: anthropic:claude-haiku-5-5

conditions:
  - name: baseline

  - name: seller_anchor
    seller:
      instructions:
        - wording: seller_anchor      # a text of the wording
      stand_in: anchor:linear

  - name: seller_anchor_buyer_informed
    seller:
      instructions:
        - wording: seller_anchor
      stand_in: anchor:linear
    buyer:
      instructions:
        - wording: buyer_informed
      stand_in: anchor:linear

  # A condition of your own:
  # - name: deadline
  #   seller:
  #     instructions:
  #       - You must sell the $PRODUCT today.
  #
  # A sweep makes a condition for each value:
  # - name: buyer
  #   sweep:
  #     buyer.persona: [AGR-3, AGR+3]
