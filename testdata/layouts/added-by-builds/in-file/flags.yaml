- op: add
  path: /spec/containers/0/command/-
  value: --v=2
- op: add
  path: /spec/containers/0/command/-
  value: --insecure-port=0
