product: acme
release: "2.0"
source: https://example.com/acme/upgrading
introduced:
  acme.example.com/v2: [Widget]
removed:
  - rule: acme/widget-v1
    api: acme.example.com/v1
    kinds: [Widget]
    to: acme.example.com/v2
    rewrite:
      - move: spec.parts[].colour
        to: spec.parts[].paint.color
      - default: spec.retries
        value: 3
        before: parts
      - refuse: spec.steamPowered
        why: v2 is electric.
