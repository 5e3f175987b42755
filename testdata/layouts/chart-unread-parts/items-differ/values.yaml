pdbs:
  - version: policy/v1
  - version: policy/v1beta1
