registry: k8s.gcr.io
placement:
  beta.kubernetes.io/arch: arm64
unused: k8s.gcr.io/busybox
