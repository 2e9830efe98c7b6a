# What is it worth to know the other side's limit, or its target?
#
#   haggle run disclosure.yaml --model PROVIDER:NAME --out run.db
name: disclosure
repeats: 2
zone: 1  # in every condition, each side is told its own 3:4:3 limit
both: {moves: declared, temperature: 1, persona: random}

conditions:
  - name: private
  - name: seller_knows_limit
    seller: {knows: limit}
  - name: seller_knows_target
    seller: {knows: target}
  - name: buyer_knows_limit
    buyer: {knows: limit}
