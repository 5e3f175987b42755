# args: --target 1.37 --target external-secrets=2.9 --deprecated --unsafe-fixes
apiVersion: external-secrets.io/v1alpha1
kind: ExternalSecret
metadata:
  name: database
spec:
  secretStoreRef: {name: vault}
  target:
    name: database
  dataFrom:
    - key: shop/database # rotated monthly
      property: primary
      version: "3"
      conversionStrategy: Unicode
    - key: shop/cache
---
apiVersion: external-secrets.io/v1alpha1
kind: ExternalSecret
metadata:
  name: already-on-engine-v2
spec:
  secretStoreRef: {name: vault}
  target:
    template:
      engineVersion: v2
      data:
        url: "postgres://shop:{{ .password }}@db"
  data:
    - secretKey: password
      remoteRef: {key: shop/database}
---
apiVersion: external-secrets.io/v1alpha1
kind: ClusterSecretStore
metadata:
  name: shared
spec:
  provider:
    kubernetes:
      remoteNamespace: shared
      auth:
        serviceAccount:
          serviceAccount:
            name: secret-reader
            namespace: shared
            audiences: [kubernetes]
---
apiVersion: external-secrets.io/v1beta1
kind: SecretStore
metadata:
  name: aws
spec:
  provider:
    aws: {service: SecretsManager, region: eu-west-1}
---
apiVersion: external-secrets.io/v1beta1
kind: ClusterExternalSecret
metadata:
  name: registry
spec:
  externalSecretSpec:
    secretStoreRef: {kind: ClusterSecretStore, name: shared}
    target:
      template:
        type: kubernetes.io/dockerconfigjson
    dataFrom:
      - extract: {key: registry}
---
# PushSecret has no other version.
apiVersion: external-secrets.io/v1alpha1
kind: PushSecret
metadata:
  name: signing-key
spec:
  secretStoreRefs:
    - name: aws
  selector:
    secret: {name: signing-key}
---
apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
metadata:
  name: one-operation-an-item
spec:
  secretStoreRef: {name: vault}
  dataFrom:
    - extract: {key: shop}
      rewrite:
        - regexp: {source: "-", target: _}
        - transform: {template: key}
