apiVersion: v1
kind: ConfigMap
data:
  mode: {{ ternary "beta" "stable" (contains "beta" (include "api" .)) }}
