apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: typed
spec:
  rules:
    - http:
        paths:
          {{- toYaml .Values.typed | nindent 10 }}
