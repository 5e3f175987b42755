# args: --target 1.37 --target flux=2.9 --target gateway-api=1.6 --target cert-manager=1.21 --deprecated --unsafe-fixes
# Only the last has all that its new version requires.
apiVersion: notification.toolkit.fluxcd.io/v1beta1
kind: Receiver
metadata: {name: no-secret}
spec:
  type: generic
  resources:
    - {kind: GitRepository, name: fleet}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta2
kind: Alert
metadata: {name: source-with-no-kind}
spec:
  providerRef: {name: chat}
  eventSources:
    - {kind: Kustomization, name: apps}
    - {name: fleet}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TLSRoute
metadata: {name: no-hostnames}
spec:
  rules:
    - backendRefs: [{name: till, port: 443}]
---
apiVersion: cert-manager.io/v1alpha2
kind: CertificateRequest
metadata: {name: no-request}
spec:
  issuerRef: {name: internal-ca}
---
apiVersion: cert-manager.io/v1alpha2
kind: CertificateRequest
metadata: {name: request-is-moved-in}
spec:
  csr: Y3Ny
  issuerRef: {name: internal-ca}
