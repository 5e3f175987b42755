apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    {{- toYaml .Values.selector | nindent 4 }}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
        - name: shop
          image: shop:1
