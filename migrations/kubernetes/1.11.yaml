product: kubernetes
release: "1.11"
source: https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.11.md

admission-plugins:
  - name: InitialResources
    note: A LimitRange or the Vertical Pod Autoscaler can set requests instead.
