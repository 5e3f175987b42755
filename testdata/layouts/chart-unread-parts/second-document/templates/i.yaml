kind: Ingress
apiVersion: networking.k8s.io/v1beta1
metadata:
  name: a
---
{kind: PodDisruptionBudget, apiVersion: policy/v1beta1, metadata: {name: b {{ "}}" }}
