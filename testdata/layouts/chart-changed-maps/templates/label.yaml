apiVersion: apps/v1beta2
kind: Deployment
metadata:
  name: label
spec:
  template:
    metadata:
      {{- $_ := set .Values "tier" "front" }}
      labels:
        app: shop
        tier: {{ .Values.tier }}
    spec:
      containers: [{name: main, image: main}]
