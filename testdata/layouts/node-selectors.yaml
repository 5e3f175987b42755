# args: --target 1.34 --unsafe-fixes
apiVersion: apps/v1
kind: Deployment
metadata: {name: s}
spec:
  selector: {matchLabels: {a: b}}
  template:
    spec:
      nodeSelector: {node-role.kubernetes.io/master: ""}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: both}
spec:
  selector: {matchLabels: {a: b}}
  template:
    spec:
      nodeSelector:
        node-role.kubernetes.io/master: ""
        node-role.kubernetes.io/control-plane: ""
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]
            - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
