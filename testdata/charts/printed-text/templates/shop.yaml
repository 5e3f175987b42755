apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  strategy:
    type: {{ .Values.rollout | toJson }}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
        - name: shop
          image: shop:1
