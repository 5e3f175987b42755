# args: --target 1.37 --target external-secrets=2.9 --deprecated --unsafe-fixes
# v1alpha1 defaults to template engine v1.
apiVersion: external-secrets.io/v1alpha1
kind: ExternalSecret
metadata:
  name: implied-engine-v1
spec:
  secretStoreRef: {name: vault}
  target:
    template:
      data:
        password: "{{ .password | toString }}"
  dataFrom:
    - key: shop/database
---
apiVersion: external-secrets.io/v1beta1
kind: ClusterExternalSecret
metadata:
  name: engine-v1
spec:
  externalSecretSpec:
    secretStoreRef: {kind: ClusterSecretStore, name: shared}
    target:
      template:
        engineVersion: v1
---
apiVersion: external-secrets.io/v1beta1
kind: SecretStore
metadata:
  name: value-map
spec:
  provider:
    fake:
      data:
        - key: database
          valueMap: {user: shop}
---
apiVersion: external-secrets.io/v1beta1
kind: SecretStore
metadata:
  name: dropped-provider
spec:
  provider:
    device42:
      host: device42.example.com
      auth:
        secretRef:
          credentials: {name: device42}
---
apiVersion: external-secrets.io/v1beta1
kind: SecretStore
metadata:
  name: alibaba
spec:
  provider:
    alibaba: {regionID: eu-central-1, auth: {}}
---
# As written for 0.3.
apiVersion: external-secrets.io/v1alpha1
kind: SecretStore
metadata:
  name: oracle
spec:
  provider:
    oracle:
      tenancy: shop
      user: reader
      auth:
        secretRef: {}
---
apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
metadata:
  name: two-operations-in-one
spec:
  dataFrom:
    - extract: {key: shop}
      rewrite:
        - regexp: {source: "-", target: _}
          transform: {template: key}
---
apiVersion: external-secrets.io/v1beta1
kind: ClusterExternalSecret
metadata:
  name: two-operations-in-one
spec:
  externalSecretSpec:
    dataFrom:
      - extract: {key: shop}
        rewrite:
          - regexp: {source: "-", target: _}
            transform: {template: key}
