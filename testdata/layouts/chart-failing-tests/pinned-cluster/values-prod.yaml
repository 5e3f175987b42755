kubeVersionOverride: "1.20.0"
