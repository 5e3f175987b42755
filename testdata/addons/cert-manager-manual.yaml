# args: --target 1.37 --target cert-manager=1.21 --deprecated --unsafe-fixes
apiVersion: certmanager.k8s.io/v1alpha1
kind: ClusterIssuer
metadata:
  name: self-signed
spec:
  selfSigned: {}
