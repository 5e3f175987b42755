# 1.6 stops serving the alpha and beta versions, and 1.7 takes them out of the CRDs. pluto sends Order and Challenge
# to cert-manager.io/v1, which has no such kinds; they stay in acme.cert-manager.io.
# What v1 requires stands in the v1beta1 entries, and holds for the alpha ones too.
product: cert-manager
release: "1.6"
source: https://github.com/cert-manager/cert-manager/tree/v1.6.0/deploy/crds

removed:
  - rule: cert-manager/v1alpha2
    api: cert-manager.io/v1alpha2
    kinds: [Certificate]
    deprecated: "1.4"
    to: cert-manager.io/v1
    source: https://github.com/cert-manager/cert-manager/tree/v1.5.5/pkg/internal/apis/certmanager/v1alpha2
    rewrite:
      - move: spec.organization
        to: spec.subject.organizations
      - move: spec.emailSANs
        to: spec.emailAddresses
      - move: spec.uriSANs
        to: spec.uris
      - replace: spec.keyAlgorithm
        values: {rsa: RSA, ecdsa: ECDSA}
      - move: spec.keyAlgorithm
        to: spec.privateKey.algorithm
      - move: spec.keySize
        to: spec.privateKey.size
      - replace: spec.keyEncoding
        values: {pkcs1: PKCS1, pkcs8: PKCS8}
      - move: spec.keyEncoding
        to: spec.privateKey.encoding
    example: |
      apiVersion: cert-manager.io/v1alpha2
      kind: Certificate
      metadata:
        name: shop
      spec:
        secretName: shop-tls
        issuerRef:
          name: internal-ca
        uriSANs:
          - spiffe://example.com/shop
        organization:
          - Example Ltd
        keyAlgorithm: ecdsa
        keySize: 256

  - rule: cert-manager/v1alpha2
    api: cert-manager.io/v1alpha2
    kinds: [Issuer, ClusterIssuer]
    deprecated: "1.4"
    to: cert-manager.io/v1
    rewrite:
      - move: spec.acme.solvers[].dns01.acmedns
        to: spec.acme.solvers[].dns01.acmeDNS
      - move: spec.acme.solvers[].dns01.azuredns
        to: spec.acme.solvers[].dns01.azureDNS
      - move: spec.acme.solvers[].dns01.clouddns
        to: spec.acme.solvers[].dns01.cloudDNS
    example: |
      apiVersion: cert-manager.io/v1alpha2
      kind: Issuer
      metadata:
        name: letsencrypt
      spec:
        acme:
          server: https://acme.example.com/directory
          privateKeySecretRef:
            name: acme-account
          solvers:
            - dns01:
                clouddns:
                  project: shop-dns

  - rule: cert-manager/v1alpha2
    api: cert-manager.io/v1alpha2
    kinds: [CertificateRequest]
    deprecated: "1.4"
    to: cert-manager.io/v1
    rewrite:
      - move: spec.csr
        to: spec.request
    example: |
      apiVersion: cert-manager.io/v1alpha2
      kind: CertificateRequest
      metadata:
        name: shop
      spec:
        csr: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        issuerRef:
          name: letsencrypt

  - rule: cert-manager/v1alpha2
    api: acme.cert-manager.io/v1alpha2
    kinds: [Order]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    rewrite:
      - move: spec.csr
        to: spec.request
    example: |
      apiVersion: acme.cert-manager.io/v1alpha2
      kind: Order
      metadata:
        name: shop
      spec:
        csr: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        issuerRef:
          name: letsencrypt
        dnsNames:
          - shop.example.com

  - rule: cert-manager/v1alpha2
    api: acme.cert-manager.io/v1alpha2
    kinds: [Challenge]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    rewrite:
      - move: spec.authzURL
        to: spec.authorizationURL
      - replace: spec.type
        values: {http-01: HTTP-01, dns-01: DNS-01}
      - move: spec.solver.dns01.acmedns
        to: spec.solver.dns01.acmeDNS
      - move: spec.solver.dns01.azuredns
        to: spec.solver.dns01.azureDNS
      - move: spec.solver.dns01.clouddns
        to: spec.solver.dns01.cloudDNS
    example: |
      apiVersion: acme.cert-manager.io/v1alpha2
      kind: Challenge
      metadata:
        name: shop
      spec:
        type: http-01
        url: https://acme.example.com/challenge/1
        authzURL: https://acme.example.com/authz/1
        dnsName: shop.example.com
        token: abc
        key: abc.def
        issuerRef:
          name: letsencrypt
        solver:
          http01:
            ingress: {}

  - rule: cert-manager/v1alpha3
    api: cert-manager.io/v1alpha3
    kinds: [Certificate]
    deprecated: "1.4"
    to: cert-manager.io/v1
    source: https://github.com/cert-manager/cert-manager/tree/v1.5.5/pkg/internal/apis/certmanager/v1alpha3
    rewrite:
      - move: spec.emailSANs
        to: spec.emailAddresses
      - move: spec.uriSANs
        to: spec.uris
      - replace: spec.keyAlgorithm
        values: {rsa: RSA, ecdsa: ECDSA}
      - move: spec.keyAlgorithm
        to: spec.privateKey.algorithm
      - move: spec.keySize
        to: spec.privateKey.size
      - replace: spec.keyEncoding
        values: {pkcs1: PKCS1, pkcs8: PKCS8}
      - move: spec.keyEncoding
        to: spec.privateKey.encoding
    example: |
      apiVersion: cert-manager.io/v1alpha3
      kind: Certificate
      metadata:
        name: shop
      spec:
        secretName: shop-tls
        issuerRef:
          name: internal-ca
        uriSANs:
          - spiffe://example.com/shop
        keyAlgorithm: ecdsa
        keySize: 256

  - rule: cert-manager/v1alpha3
    api: cert-manager.io/v1alpha3
    kinds: [Issuer, ClusterIssuer]
    deprecated: "1.4"
    to: cert-manager.io/v1
    rewrite:
      - move: spec.acme.solvers[].dns01.acmedns
        to: spec.acme.solvers[].dns01.acmeDNS
      - move: spec.acme.solvers[].dns01.azuredns
        to: spec.acme.solvers[].dns01.azureDNS
      - move: spec.acme.solvers[].dns01.clouddns
        to: spec.acme.solvers[].dns01.cloudDNS
    example: |
      apiVersion: cert-manager.io/v1alpha3
      kind: Issuer
      metadata:
        name: letsencrypt
      spec:
        acme:
          server: https://acme.example.com/directory
          privateKeySecretRef:
            name: acme-account
          solvers:
            - dns01:
                clouddns:
                  project: shop-dns

  - rule: cert-manager/v1alpha3
    api: cert-manager.io/v1alpha3
    kinds: [CertificateRequest]
    deprecated: "1.4"
    to: cert-manager.io/v1
    rewrite:
      - move: spec.csr
        to: spec.request
    example: |
      apiVersion: cert-manager.io/v1alpha3
      kind: CertificateRequest
      metadata:
        name: shop
      spec:
        csr: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        issuerRef:
          name: letsencrypt

  - rule: cert-manager/v1alpha3
    api: acme.cert-manager.io/v1alpha3
    kinds: [Order]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    rewrite:
      - move: spec.csr
        to: spec.request
    example: |
      apiVersion: acme.cert-manager.io/v1alpha3
      kind: Order
      metadata:
        name: shop
      spec:
        csr: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        issuerRef:
          name: letsencrypt
        dnsNames:
          - shop.example.com

  - rule: cert-manager/v1alpha3
    api: acme.cert-manager.io/v1alpha3
    kinds: [Challenge]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    rewrite:
      - move: spec.authzURL
        to: spec.authorizationURL
      - replace: spec.type
        values: {http-01: HTTP-01, dns-01: DNS-01}
      - move: spec.solver.dns01.acmedns
        to: spec.solver.dns01.acmeDNS
      - move: spec.solver.dns01.azuredns
        to: spec.solver.dns01.azureDNS
      - move: spec.solver.dns01.clouddns
        to: spec.solver.dns01.cloudDNS
    example: |
      apiVersion: acme.cert-manager.io/v1alpha3
      kind: Challenge
      metadata:
        name: shop
      spec:
        type: http-01
        url: https://acme.example.com/challenge/1
        authzURL: https://acme.example.com/authz/1
        dnsName: shop.example.com
        token: abc
        key: abc.def
        issuerRef:
          name: letsencrypt
        solver:
          http01:
            ingress: {}

  - rule: cert-manager/v1beta1
    api: cert-manager.io/v1beta1
    kinds: [Certificate]
    deprecated: "1.4"
    to: cert-manager.io/v1
    required: [spec.issuerRef, spec.secretName]
    rewrite:
      - move: spec.emailSANs
        to: spec.emailAddresses
      - move: spec.uriSANs
        to: spec.uris
    example: |
      apiVersion: cert-manager.io/v1beta1
      kind: Certificate
      metadata:
        name: shop
      spec:
        secretName: shop-tls
        issuerRef:
          name: internal-ca
        uriSANs:
          - spiffe://example.com/shop

  - rule: cert-manager/v1beta1
    api: cert-manager.io/v1beta1
    kinds: [Issuer, ClusterIssuer]
    deprecated: "1.4"
    to: cert-manager.io/v1
    required: [spec]
    rewrite:
      # The CRDs of 1.5.0 spelled these three the alpha way.
      - move: spec.acme.solvers[].dns01.acmedns
        to: spec.acme.solvers[].dns01.acmeDNS
      - move: spec.acme.solvers[].dns01.azuredns
        to: spec.acme.solvers[].dns01.azureDNS
      - move: spec.acme.solvers[].dns01.clouddns
        to: spec.acme.solvers[].dns01.cloudDNS
    example: |
      apiVersion: cert-manager.io/v1beta1
      kind: Issuer
      metadata:
        name: letsencrypt
      spec:
        acme:
          server: https://acme.example.com/directory
          privateKeySecretRef:
            name: acme-account
          solvers:
            - dns01:
                clouddns:
                  project: shop-dns

  - rule: cert-manager/v1beta1
    api: cert-manager.io/v1beta1
    kinds: [CertificateRequest]
    deprecated: "1.4"
    to: cert-manager.io/v1
    required: [spec.issuerRef, spec.request]

  - rule: cert-manager/v1beta1
    api: acme.cert-manager.io/v1beta1
    kinds: [Order]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    required: [spec.issuerRef, spec.request]

  - rule: cert-manager/v1beta1
    api: acme.cert-manager.io/v1beta1
    kinds: [Challenge]
    deprecated: "1.4"
    to: acme.cert-manager.io/v1
    required:
      - spec.authorizationURL
      - spec.dnsName
      - spec.issuerRef
      - spec.key
      - spec.solver
      - spec.token
      - spec.type
      - spec.url
