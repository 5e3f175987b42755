# PushSecret, ClusterPushSecret and the generators stay on v1alpha1: they have no other version.
product: external-secrets
release: "0.16"
source: https://github.com/external-secrets/external-secrets/blob/v0.16.0/deploy/crds/bundle.yaml

introduced:
  external-secrets.io/v1: [ExternalSecret, ClusterExternalSecret, SecretStore, ClusterSecretStore]

removed:
  - rule: external-secrets/v1alpha1
    api: external-secrets.io/v1alpha1
    kinds: [ExternalSecret]
    deprecated: "0.5"
    to: external-secrets.io/v1beta1
    source: https://github.com/external-secrets/external-secrets/blob/v0.15.1/apis/externalsecrets/v1alpha1/externalsecret_conversion.go
    required: ["spec.dataFrom[].extract.key"]
    rewrite:
      - review: spec.dataFrom[].conversionStrategy
        values: [Unicode]
        why: The operator's own conversion drops this setting, so carrying it over can change the Secret's key names.
      - move: spec.dataFrom[].key
        to: spec.dataFrom[].extract.key
      - move: spec.dataFrom[].property
        to: spec.dataFrom[].extract.property
      - move: spec.dataFrom[].version
        to: spec.dataFrom[].extract.version
      - move: spec.dataFrom[].conversionStrategy
        to: spec.dataFrom[].extract.conversionStrategy
      # The default changes from v1 to v2. A default step would make a template where there is none.
      - require: spec.target.template.engineVersion
        value: v1
        still-valid: true
    example: |
      apiVersion: external-secrets.io/v1alpha1
      kind: ExternalSecret
      metadata:
        name: database
      spec:
        secretStoreRef:
          name: vault
        target:
          name: database
        dataFrom:
          - key: shop/database

  - rule: external-secrets/v1alpha1
    api: external-secrets.io/v1alpha1
    kinds: [SecretStore, ClusterSecretStore]
    deprecated: "0.5"
    to: external-secrets.io/v1beta1
    source: https://github.com/external-secrets/external-secrets/blob/v0.15.1/deploy/crds/bundle.yaml
    required: [spec.provider]
    rewrite:
      - refuse: spec.provider.oracle.tenancy
        why: This now belongs under spec.provider.oracle.auth.
      - refuse: spec.provider.oracle.user
        why: This now belongs under spec.provider.oracle.auth.
      - move: spec.provider.kubernetes.auth.serviceAccount.serviceAccount.name
        to: spec.provider.kubernetes.auth.serviceAccount.name
      - move: spec.provider.kubernetes.auth.serviceAccount.serviceAccount.namespace
        to: spec.provider.kubernetes.auth.serviceAccount.namespace
      - move: spec.provider.kubernetes.auth.serviceAccount.serviceAccount.audiences
        to: spec.provider.kubernetes.auth.serviceAccount.audiences
    example: |
      apiVersion: external-secrets.io/v1alpha1
      kind: SecretStore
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

constraints:
  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: data[].secretKey
    matches: '[-._a-zA-Z0-9]{1,253}'
    why: It takes only letters, digits and the characters `-._`, as a key of a Secret does.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: target.name
    matches: &name '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'
    max-size: 253
    why: It must be a valid name. Delete an empty one.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: secretStoreRef.name
    matches: *name
    max-size: 253
    why: It must be a valid name. Delete an empty one.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: secretStoreRef.kind
    matches: SecretStore|ClusterSecretStore
    why: It takes only SecretStore or ClusterSecretStore. Delete an empty one.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: target.creationPolicy
    matches: Owner|Orphan|Merge|None
    why: It takes only Owner, Orphan, Merge or None.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: target.template.engineVersion
    matches: v2
    why: It takes only v2.

  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: ["spec.data[].remoteRef", "spec.dataFrom[].*", "spec.externalSecretSpec.data[].remoteRef",
      "spec.externalSecretSpec.dataFrom[].*"]
    field: conversionStrategy
    matches: Default|Unicode
    why: It takes only Default or Unicode.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.ibm.auth]
    min-size: 1
    max-size: 1
    why: It takes exactly one way to log in.
