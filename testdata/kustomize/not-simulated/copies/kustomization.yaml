resources: [objects.yaml]
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: copy, from: /spec, path: /spec/copy0}
      - {op: copy, from: /spec, path: /spec/copy1}
      - {op: copy, from: /spec, path: /spec/copy2}
      - {op: copy, from: /spec, path: /spec/copy3}
      - {op: copy, from: /spec, path: /spec/copy4}
      - {op: copy, from: /spec, path: /spec/copy5}
      - {op: copy, from: /spec, path: /spec/copy6}
      - {op: copy, from: /spec, path: /spec/copy7}
      - {op: copy, from: /spec, path: /spec/copy8}
      - {op: copy, from: /spec, path: /spec/copy9}
      - {op: copy, from: /spec, path: /spec/copy10}
      - {op: copy, from: /spec, path: /spec/copy11}
      - {op: copy, from: /spec, path: /spec/copy12}
      - {op: copy, from: /spec, path: /spec/copy13}
      - {op: copy, from: /spec, path: /spec/copy14}
      - {op: copy, from: /spec, path: /spec/copy15}
      - {op: copy, from: /spec, path: /spec/copy16}
      - {op: copy, from: /spec, path: /spec/copy17}
