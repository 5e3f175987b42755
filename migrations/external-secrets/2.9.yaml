# The newest release checked. It serves every version that the earlier passes lead to.
product: external-secrets
release: "2.9"
source: https://github.com/external-secrets/external-secrets/blob/v2.9.0/deploy/crds/bundle.yaml
