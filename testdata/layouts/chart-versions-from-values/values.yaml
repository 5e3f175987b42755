global:
  budgetApi: policy/v1beta1
jobApiVersion: batch/v1beta1
