product: cert-manager
release: "0.14"
source: https://github.com/cert-manager/cert-manager/tree/v0.14.0/deploy

introduced:
  cert-manager.io/v1alpha3: [Certificate, CertificateRequest, Issuer, ClusterIssuer]
  acme.cert-manager.io/v1alpha3: [Order, Challenge]
