product: external-secrets
release: "0.5"
source: https://github.com/external-secrets/external-secrets/blob/v0.5.0/deploy/crds/bundle.yaml

introduced:
  external-secrets.io/v1beta1: [ExternalSecret, ClusterExternalSecret, SecretStore, ClusterSecretStore]
