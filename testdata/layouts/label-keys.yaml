# args: --target 1.34 --unsafe-fixes
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: front}
    spec:
      topologySpreadConstraints:
        - labelSelector:
            matchLabels: {app: web}
          matchLabelKeys: [app, pod-template-hash]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels: {tier: back, zone: a}
              matchLabelKeys: [tier, zone]
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector: {}
                matchLabelKeys: [app]
                mismatchLabelKeys: [app]
            - podAffinityTerm:
                mismatchLabelKeys: [app]
      containers:
        - {name: web, image: example.com/web:1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: store
spec:
  template:
    spec:
      initContainers:
        - name: store
          image: example.com/store:1
      containers:
        - name: store
          image: example.com/store:1
