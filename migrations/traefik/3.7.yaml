# The newest release checked. It serves every version that the earlier passes lead to.
product: traefik
release: "3.7"
source: https://github.com/traefik/traefik/blob/v3.7.9/docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml
