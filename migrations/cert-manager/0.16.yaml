product: cert-manager
release: "0.16"
source: https://github.com/cert-manager/cert-manager/tree/v0.16.0/deploy/crds

introduced:
  cert-manager.io/v1beta1: [Certificate, CertificateRequest, Issuer, ClusterIssuer]
  acme.cert-manager.io/v1beta1: [Order, Challenge]
