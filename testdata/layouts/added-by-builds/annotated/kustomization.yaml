resources: [../web]
commonAnnotations:
  seccomp.security.alpha.kubernetes.io/pod: runtime/default
