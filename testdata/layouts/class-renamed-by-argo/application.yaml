apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: classes}
spec:
  source:
    path: classes
    kustomize: {nameSuffix: -blue}
