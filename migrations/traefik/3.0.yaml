# The two groups have the same schemas in 2.11, and 3.0 keeps every field. The steps cover the fields whose effect
# changes, and values that later CRDs refuse.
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
    required: [spec.routes]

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
      - refuse: spec.addPrefix.prefix
        except: [/*]
        review-unknown: true
        why: From Traefik 3.4 it must start with a slash, which Traefik 2 added itself.
      - refuse: spec.retry.initialInterval
        values: ["*.*"]
        review-unknown: true
        why: From Traefik 3.4 it takes no fraction. Write it in a smaller unit.
      - refuse: spec.circuitBreaker.checkPeriod
        values: ["*.*"]
        review-unknown: true
        why: From Traefik 3.4 it takes no fraction. Write it in a smaller unit.
      - refuse: spec.circuitBreaker.recoveryDuration
        values: ["*.*"]
        review-unknown: true
        why: From Traefik 3.4 it takes no fraction. Write it in a smaller unit.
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
    kinds: [IngressRouteUDP]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted.
    required: [spec.routes]

  - rule: traefik/containo-us
    api: traefik.containo.us/v1alpha1
    kinds: [ServersTransport]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted.
    rewrite:
      - refuse: spec.forwardingTimeouts.*
        values: ["*.*"]
        review-unknown: true
        why: From Traefik 3.4 it takes no fraction. Write it in a smaller unit.

  - rule: traefik/containo-us
    api: traefik.containo.us/v1alpha1
    kinds: [MiddlewareTCP, TLSOption, TLSStore, TraefikService]
    deprecated: "2.10"
    to: traefik.io/v1alpha1
    unsafe: >-
      Another group makes a new object: Traefik needs the traefik.io CRDs and RBAC rules first, and the old object has
      to be deleted.
