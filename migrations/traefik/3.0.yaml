# The two groups have the same schemas in 2.11, and 3.0 keeps every field. The steps cover the fields whose effect
# changes.
product: traefik
release: "3.0"
source: https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v2-to-v3-details.md

introduced:
  traefik.io/v1alpha1: [ServersTransportTCP]

removed:
  - rule: traefik/containo-us
    api: traefik.containo.us/v1alpha1
    kinds: [IngressRoute, IngressRouteTCP]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted. Traefik 3 also reads match rules differently: one value a matcher, Header for Headers, plain
      regular expressions and no {name} placeholders. Rewrite a rule that needs it, or give its route syntax v2.

  - rule: traefik/containo-us
    api: traefik.containo.us/v1alpha1
    kinds: [Middleware]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted.
    rewrite:
      - refuse: spec.headers.sslRedirect
        values: ["true"]
        why: Traefik 3 accepts this and ignores it. Redirect with a redirectScheme middleware or on the entry point.
      - refuse: spec.headers.sslTemporaryRedirect
        values: ["true"]
        why: Traefik 3 accepts this and ignores it. Redirect with a redirectScheme middleware or on the entry point.
      - refuse: spec.headers.sslForceHost
        values: ["true"]
        why: Traefik 3 accepts this and ignores it. Redirect with a redirectRegex middleware.
      - refuse: spec.headers.featurePolicy
        why: Traefik 3 accepts this and sends no header. Use permissionsPolicy, which has another syntax.
      - review: spec.contentType
        why: >-
          Traefik 3 detects content types only where this middleware is used, and takes a missing autoDetect as true.
    example: |
      apiVersion: traefik.containo.us/v1alpha1
      kind: Middleware
      metadata:
        name: strip-api
      spec:
        stripPrefix:
          prefixes:
            - /api

  - rule: traefik/containo-us
    api: traefik.containo.us/v1alpha1
    kinds: [IngressRouteUDP, MiddlewareTCP, ServersTransport, TLSOption, TLSStore, TraefikService]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted.
