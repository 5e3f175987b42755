# The constraints are those of the CRDs of 3.7.
product: traefik
release: "3.4"
source: https://github.com/traefik/traefik/blob/v3.7.9/docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml

constraints:
  - group: traefik.io
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, TraefikService]
    at: &services ["spec.routes[].services[]", spec.errors.service, spec.mirroring, "spec.mirroring.mirrors[]",
      spec.weighted, "spec.weighted.services[]"]
    field: strategy
    matches: wrr|p2c|hrw|leasttime|RoundRobin
    why: It takes only wrr, p2c, hrw, leasttime or RoundRobin.

  - group: traefik.io
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, TraefikService]
    at: *services
    field: sticky.cookie.sameSite
    matches: '[Nn]one|[Ll]ax|[Ss]trict'
    why: It takes only none, lax or strict.

  - group: traefik.io
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, TraefikService]
    at: *services
    field: weight
    minimum: 0
    why: It may not be negative.

  - group: traefik.io
    kinds: [IngressRouteTCP]
    at: ["spec.routes[].services[].proxyProtocol.version"]
    matches: 1|2
    why: It takes only 1 or 2.

  - group: traefik.io
    kinds: [IngressRoute, IngressRouteTCP]
    at: ["spec.routes[].priority"]
    avoids: '9223372036854775[0-9]{3}'
    why: The highest priorities are Traefik's own.

  - group: traefik.io
    kinds: [Middleware]
    at: ["spec.errors.status[]"]
    matches: '([1-5][0-9]{2}[,-]?)+'
    why: It takes only codes from 100 to 599 and ranges of them, with no blanks.

  - group: traefik.io
    kinds: [Middleware, MiddlewareTCP]
    at: [spec.compress.minResponseBodyBytes, spec.headers.stsSeconds, spec.*.amount, spec.*.ipStrategy.depth,
      spec.*.sourceCriterion.ipStrategy.depth, spec.rateLimit.average, spec.rateLimit.burst, spec.retry.attempts]
    minimum: 0
    why: It may not be negative.

  - group: traefik.io
    kinds: [Middleware, ServersTransport]
    at: [spec.circuitBreaker.checkPeriod, spec.circuitBreaker.recoveryDuration, spec.retry.initialInterval,
      spec.forwardingTimeouts.*]
    matches: '([0-9]+(ns|us|µs|ms|s|m|h)?)+'
    why: It takes only whole numbers, with units from ns to h.

  - group: traefik.io
    kinds: [ServersTransport]
    at: [spec.maxIdleConnsPerHost]
    minimum: -1
    why: It may not be below -1.
