# The CRDs never mark v1beta1 deprecated, but 0.16 is the one release that serves it beside v1, so it is reported from
# there. Later charts can serve it again with crds.unsafeServeV1Beta1.
product: external-secrets
release: "0.17"
source: https://github.com/external-secrets/external-secrets/blob/v0.17.0/deploy/crds/bundle.yaml

removed:
  - rule: external-secrets/v1beta1
    api: external-secrets.io/v1beta1
    kinds: [ExternalSecret]
    deprecated: "0.16"
    to: external-secrets.io/v1
    required: ["spec.dataFrom[].extract.key"]
    rewrite:
      - refuse: spec.dataFrom[].rewrite[]
        more-than: 1
        review-unknown: true
        why: From 0.19 an item holds one operation. Give regexp an item, and transform the next.
      - refuse: spec.target.template.engineVersion
        values: [v1]
        why: >-
          Template engine v1, the default in v1alpha1, is gone from 0.16, and v2 has other functions and passes values
          as strings. Port the template and set engineVersion to v2.
    example: |
      apiVersion: external-secrets.io/v1beta1
      kind: ExternalSecret
      metadata:
        name: database
      spec:
        secretStoreRef:
          name: vault
        data:
          - secretKey: password
            remoteRef:
              key: shop/database

  - rule: external-secrets/v1beta1
    api: external-secrets.io/v1beta1
    kinds: [ClusterExternalSecret]
    deprecated: "0.16"
    to: external-secrets.io/v1
    required: [spec.externalSecretSpec]
    rewrite:
      - refuse: spec.externalSecretSpec.dataFrom[].rewrite[]
        more-than: 1
        review-unknown: true
        why: From 0.19 an item holds one operation. Give regexp an item, and transform the next.
      - refuse: spec.externalSecretSpec.target.template.engineVersion
        values: [v1]
        why: >-
          Template engine v1, the default in v1alpha1, is gone from 0.16, and v2 has other functions and passes values
          as strings. Port the template and set engineVersion to v2.
    example: |
      apiVersion: external-secrets.io/v1beta1
      kind: ClusterExternalSecret
      metadata:
        name: database
      spec:
        externalSecretSpec:
          secretStoreRef:
            name: vault
            kind: ClusterSecretStore
          data:
            - secretKey: password
              remoteRef:
                key: shop/database

  - rule: external-secrets/v1beta1
    api: external-secrets.io/v1beta1
    kinds: [SecretStore, ClusterSecretStore]
    deprecated: "0.16"
    to: external-secrets.io/v1
    required: [spec.provider, spec.provider.kubernetes.auth.serviceAccount.name, "spec.provider.fake.data[].value"]
    rewrite:
      - refuse: spec.provider.fake.data[].valueMap
        why: It is gone from 0.16. Put the map in value, as JSON.
      - refuse: spec.provider.alibaba
        why: External Secrets 2.0 drops this provider. Before 2.0, changing the apiVersion is enough.
      - refuse: spec.provider.device42
        why: External Secrets 2.0 drops this provider. Before 2.0, changing the apiVersion is enough.
    example: |
      apiVersion: external-secrets.io/v1beta1
      kind: SecretStore
      metadata:
        name: aws
      spec:
        provider:
          aws:
            service: SecretsManager
            region: eu-west-1
