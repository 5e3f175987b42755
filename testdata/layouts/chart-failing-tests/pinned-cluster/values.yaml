kubeVersionOverride: ""
