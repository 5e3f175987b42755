# Helm does not render this folder.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: notes.example.com
spec:
  group: example.com
  version: v1
  names: {kind: Note, plural: notes}
