apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: notes.example.org
spec:
  conversion:
    strategy: Webhook
    webhookClientConfig:
      url: https://notes.example.org/convert
