apiVersion: builtin
kind: PatchTransformer
metadata: {name: host}
target: {group: extensions, version: v1beta1, kind: Ingress}
patch: '[{"op": "replace", "path": "/spec/rules/0/host", "value": "live.test"}]'
