resources: [etc/kubernetes/manifests/p.yaml]
