apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata:
  name: web
spec:
  request: ""
  signerName: {{ .Values.signer }}
