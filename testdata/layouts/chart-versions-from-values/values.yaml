global:
  budgetApi: policy/v1beta1
