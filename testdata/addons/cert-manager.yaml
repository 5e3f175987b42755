# args: --target 1.37 --target cert-manager=1.21 --deprecated --unsafe-fixes
apiVersion: cert-manager.io/v1alpha2
kind: Certificate
metadata:
  name: shop
spec:
  secretName: shop-tls
  # Shown to customers.
  organization:
    - Example Ltd
  emailSANs: [ops@example.com]
  uriSANs:
    - spiffe://example.com/shop
  keyAlgorithm: ecdsa # the load balancer prefers it
  keySize: 256
  keyEncoding: pkcs8
  issuerRef:
    name: internal-ca
---
apiVersion: cert-manager.io/v1alpha3
kind: Certificate
metadata:
  name: till
spec:
  secretName: till-tls
  emailSANs: [ops@example.com]
  uriSANs: ["spiffe://example.com/till"]
  keyAlgorithm: "rsa"
  keySize: 4096
  keyEncoding: pkcs1
  privateKey:
    rotationPolicy: Always
  issuerRef:
    name: internal-ca
---
apiVersion: cert-manager.io/v1beta1
kind: Certificate
metadata:
  name: stock
spec:
  secretName: stock-tls
  emailSANs: [ops@example.com]
  uriSANs: ["spiffe://example.com/stock"]
  issuerRef:
    name: internal-ca
---
apiVersion: cert-manager.io/v1alpha2
kind: Issuer
metadata:
  name: acme-v1alpha2
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme-account}
    solvers:
      - dns01:
          clouddns: # the public zone
            project: shop-dns
      - dns01:
          azuredns: {resourceGroupName: dns, subscriptionID: shop}
      - dns01:
          acmedns:
            host: https://acme-dns.example.com
            accountSecretRef: {name: acme-dns, key: account.json}
---
apiVersion: cert-manager.io/v1alpha3
kind: Issuer
metadata:
  name: acme-v1alpha3
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme-account}
    solvers:
      - dns01:
          clouddns: # the public zone
            project: shop-dns
      - dns01:
          azuredns: {resourceGroupName: dns, subscriptionID: shop}
      - dns01:
          acmedns:
            host: https://acme-dns.example.com
            accountSecretRef: {name: acme-dns, key: account.json}
---
apiVersion: cert-manager.io/v1beta1
kind: Issuer
metadata:
  name: acme-v1beta1
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: acme-account}
    solvers:
      - dns01:
          clouddns: # the public zone
            project: shop-dns
      - dns01:
          azuredns: {resourceGroupName: dns, subscriptionID: shop}
      - dns01:
          acmedns:
            host: https://acme-dns.example.com
            accountSecretRef: {name: acme-dns, key: account.json}
---
apiVersion: cert-manager.io/v1alpha2
kind: CertificateRequest
metadata:
  name: request-v1alpha2
spec:
  csr: Y3Ny
  issuerRef: {name: internal-ca}
---
apiVersion: acme.cert-manager.io/v1alpha2
kind: Order
metadata:
  name: order-v1alpha2
spec:
  csr: Y3Ny
  dnsNames: [shop.example.com]
  issuerRef: {name: acme}
---
apiVersion: cert-manager.io/v1alpha3
kind: CertificateRequest
metadata:
  name: request-v1alpha3
spec:
  csr: Y3Ny
  issuerRef: {name: internal-ca}
---
apiVersion: acme.cert-manager.io/v1alpha3
kind: Order
metadata:
  name: order-v1alpha3
spec:
  csr: Y3Ny
  dnsNames: [shop.example.com]
  issuerRef: {name: acme}
---
apiVersion: acme.cert-manager.io/v1alpha2
kind: Challenge
metadata:
  name: http
spec:
  type: http-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    http01: {ingress: {}}
---
apiVersion: acme.cert-manager.io/v1alpha2
kind: Challenge
metadata:
  name: google-v1alpha2
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {clouddns: {project: shop-dns}}
---
apiVersion: acme.cert-manager.io/v1alpha2
kind: Challenge
metadata:
  name: azure-v1alpha2
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {azuredns: {resourceGroupName: dns, subscriptionID: shop}}
---
apiVersion: acme.cert-manager.io/v1alpha2
kind: Challenge
metadata:
  name: acme-dns-v1alpha2
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {acmedns: {host: acme-dns.example.com, accountSecretRef: {name: acme-dns}}}
---
apiVersion: acme.cert-manager.io/v1alpha3
kind: Challenge
metadata:
  name: google-v1alpha3
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {clouddns: {project: shop-dns}}
---
apiVersion: acme.cert-manager.io/v1alpha3
kind: Challenge
metadata:
  name: azure-v1alpha3
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {azuredns: {resourceGroupName: dns, subscriptionID: shop}}
---
apiVersion: acme.cert-manager.io/v1alpha3
kind: Challenge
metadata:
  name: acme-dns-v1alpha3
spec:
  type: dns-01
  url: https://acme.example.com/challenge/1
  authzURL: https://acme.example.com/authz/1
  dnsName: shop.example.com
  token: abc
  key: abc.def
  issuerRef: {name: acme}
  solver:
    dns01: {acmedns: {host: acme-dns.example.com, accountSecretRef: {name: acme-dns}}}
---
apiVersion: cert-manager.io/v1beta1
kind: ClusterIssuer
metadata:
  name: self-signed
spec:
  selfSigned: {}
