# The newest release checked. It serves every version that the earlier passes lead to.
product: external-secrets
release: "2.9"
source: https://github.com/external-secrets/external-secrets/blob/v2.9.0/deploy/crds/bundle.yaml

constraints:
  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret]
    at: [spec, spec.externalSecretSpec]
    field: dataFrom[].rewrite[]
    min-size: 1
    why: It needs an operation. Delete an empty item.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.conjur.auth]
    min-size: 1
    max-size: 1
    why: It takes exactly one way to log in.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.kubernetes.auth.cert]
    has: [clientCert]
    why: It needs clientCert.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.kubernetes.auth.cert]
    has: [clientKey]
    why: It needs clientKey.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.kubernetes.auth.token]
    has: [bearerToken]
    why: It needs bearerToken.

  - group: external-secrets.io
    kinds: [SecretStore, ClusterSecretStore]
    at: [spec.provider.secretserver.username, spec.provider.secretserver.password]
    min-size: 1
    max-size: 1
    why: It takes exactly one of value and secretRef.
