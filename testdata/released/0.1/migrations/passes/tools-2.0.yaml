# Every key and step that version 0.1 documents. Users have such files: never change this one to make a test pass.
product: tools
release: "2.0"
source: https://example.com/tools/2.0
introduced:
  tools.example.com/v2: [Drill, Saw, Lathe, Level, Clamp, Ladder]
removed:
  - rule: tools/drill-v1
    api: tools.example.com/v1
    kinds: [Drill]
    deprecated: "1.5"
    to: tools.example.com/v2
    note: Drills are cordless now.
    source: https://example.com/tools/drills
    rewrite:
      - move: spec.bits[].colour
        to: spec.bits[].paint.color
      - move: metadata.annotations["tools.example.com/speed"]
        to: spec.speed
      - remove: spec.cases.*.cord
      - default: spec.retries
        value: 3
        before: bits
      - require: spec.voltage
        value: 18
        before: mode
      - replace: spec.mode
        values: {hammer: {impact: true}}
      - map-to-list: spec.options
        key: name
        value: setting
      - wrap-in-list: spec.owner
      - remove: spec.manual
        still-valid: true
      - review: spec.chuck
        values: [keyed]
        why: A keyed chuck needs an adapter.
      - refuse: spec.power
        values: [steam]
        why: v2 is electric.
    example: |
      apiVersion: tools.example.com/v1
      kind: Drill
      metadata:
        name: from-the-example
  - rule: tools/renamed
    api: tools.example.com/v1
    kinds: [Handsaw]
    to: tools.example.com/v2
    to-kind: Saw
    unsafe: A saw cuts faster.
  - rule: tools/lathe-v1
    api: tools.example.com/v1
    kinds: [Lathe]
    to: tools.example.com/v2
    manual: A lathe is bolted down.
  - rule: tools/ladder-v1
    api: tools.example.com/v1
    kinds: [Ladder]
    to: tools.example.com/v2
    rewrite:
      - call: workload
deprecated:
  - {rule: tools/level-v1, api: tools.example.com/v1, kinds: [Level], to: tools.example.com/v2}
superseded:
  - {rule: tools/clamp-v1, api: tools.example.com/v1, kinds: [Clamp], to: tools.example.com/v2}
