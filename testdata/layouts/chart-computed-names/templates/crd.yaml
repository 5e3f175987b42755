apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: widgets.{{ include "group" . }}
spec:
  group: {{ include "group" . }}
  names: {kind: Widget, plural: widgets}
  version: v1
