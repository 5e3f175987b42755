product: cert-manager
release: "1.0"
source: https://github.com/cert-manager/cert-manager/tree/v1.0.0/deploy/crds

introduced:
  cert-manager.io/v1: [Certificate, CertificateRequest, Issuer, ClusterIssuer]
  acme.cert-manager.io/v1: [Order, Challenge]
