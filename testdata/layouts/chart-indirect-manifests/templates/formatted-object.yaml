{{ printf "apiVersion: %s\nkind: %s" "policy/v1beta1" "PodDisruptionBudget" }}
metadata: {name: formatted}
spec: {minAvailable: 1}
