product: cert-manager
release: "0.11"
source: https://github.com/cert-manager/cert-manager/blob/v0.11.0/deploy/manifests/00-crds.yaml

introduced:
  cert-manager.io/v1alpha2: [Certificate, CertificateRequest, Issuer, ClusterIssuer]
  acme.cert-manager.io/v1alpha2: [Order, Challenge]

removed:
  - rule: cert-manager/certmanager-k8s-io
    api: certmanager.k8s.io/v1alpha1
    kinds: [Certificate, CertificateRequest, Issuer, ClusterIssuer]
    to: cert-manager.io/v1alpha2
    manual: >-
      The new group has its own CRDs and nothing converts between the two. Create the object again under
      cert-manager.io, with any ACME challenge settings in the issuer's solvers, and rename the certmanager.k8s.io
      annotations.

  # pluto sends these two to cert-manager.io, which never had them; they went to acme.cert-manager.io.
  - rule: cert-manager/certmanager-k8s-io
    api: certmanager.k8s.io/v1alpha1
    kinds: [Order, Challenge]
    to: acme.cert-manager.io/v1alpha2
    manual: cert-manager makes these itself while it issues a certificate. Delete the manifest.
