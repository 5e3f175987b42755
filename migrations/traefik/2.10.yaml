product: traefik
release: "2.10"
source: https://github.com/traefik/traefik/blob/v2.10.0/docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml

introduced:
  traefik.io/v1alpha1: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, MiddlewareTCP, ServersTransport, TLSOption, TLSStore, TraefikService]
