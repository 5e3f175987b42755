product: lamps
release: "2.0"
removed:
  - rule: lamps/lamp-v1
    api: lamps.example.com/v1
    kinds: [Lamp]
    to: lamps.example.com/v2
    rewrite:
      - move: spec.power
        to: spec.watts
