apiVersion: builtin
kind: PatchTransformer
metadata:
  name: fallback
target: {version: v1beta1, kind: Ingress}
patch: '[{"op": "replace", "path": "/spec/backend/serviceName", "value": "sorry"}]'
