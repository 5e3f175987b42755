- op: add
  path: /spec/containers/0/command/-
  value: --insecure-port=0
