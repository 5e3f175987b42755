# The newest release checked. It serves every version that the earlier passes lead to.
product: cert-manager
release: "1.21"
source: https://github.com/cert-manager/cert-manager/tree/v1.21.1/deploy/crds
