resources: [budgets.yaml]
patches:
  - patch: |
      $patch: delete
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata: {name: deleted}
