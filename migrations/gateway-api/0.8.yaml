product: gateway-api
release: "0.8"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v0.8.0/config/crd

removed:
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [Gateway]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec.gatewayClassName, spec.listeners]

  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [GatewayClass]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec.controllerName]

  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [HTTPRoute]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec]

constraints:
  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[]"]
    unique: [port, protocol, hostname]
    why: Two listeners may not have the same port, protocol and hostname.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[]"]
    where: [{path: protocol, is: TCP|UDP}]
    lacks: [hostname]
    why: A TCP or UDP listener takes no hostname.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[]"]
    where: [{path: protocol, is: HTTP|TCP|UDP}]
    lacks: [tls]
    why: An HTTP, TCP or UDP listener takes no tls.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[]"]
    where: [{path: protocol, is: TLS}]
    has: [tls]
    why: A TLS listener needs tls.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[].tls"]
    where: [{path: mode, is: Terminate|}]
    has: [certificateRefs, options]
    why: To terminate TLS it needs certificateRefs.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.addresses[]"]
    unique: [type, value]
    why: An address may stand only once.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.addresses[]"]
    where: [{path: type, is: IPAddress|}]
    field: value
    matches: '[0-9]{1,3}(\.[0-9]{1,3}){3}|[0-9a-fA-F.]*:[0-9a-fA-F:.]*'
    why: It must be an IP address, unless its type says otherwise.

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.addresses[]"]
    where: [{path: type, is: Hostname}]
    field: value
    matches: '(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'
    why: It must be a host name in lower case.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.parentRefs[]"]
    unique: [group, kind, namespace, name, sectionName, port]
    why: A parent may stand only once for each sectionName and port.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[].backendRefs[]", "spec.rules[].filters[].requestMirror.backendRef"]
    where: [{path: group, is: ""}, {path: kind, is: Service|}]
    has: [port]
    why: A reference to a Service needs a port.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[].matches[].path"]
    where: [{path: type, is: Exact|PathPrefix|}]
    field: value
    matches: "/([-A-Za-z0-9/._~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})*"
    avoids: '.*(//|%2[fF]).*|.*/\.\.?(/.*)?'
    why: It must be an absolute, escaped path with no `//`, `%2f`, `.` or `..` in it.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[].matches[].queryParams[].name"]
    matches: "[-A-Za-z0-9!#$%&'*+.^_`|~]+"
    why: It takes only the characters of a header's name.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[]"]
    where: [{path: "filters[].type", is: RequestRedirect}]
    field: backendRefs
    max-size: 0
    why: A rule that redirects takes no backends.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[]"]
    where: [{path: "filters[].*.path.type", is: ReplacePrefixMatch}]
    field: matches
    max-size: 1
    why: To replace a prefix, a rule needs exactly one match.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[]"]
    where: [{path: "filters[].*.path.type", is: ReplacePrefixMatch}]
    field: matches[].path.type
    matches: PathPrefix
    why: To replace a prefix, a rule must match one.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[]", "spec.rules[].backendRefs[]"]
    where: [{path: "filters[].type", is: RequestRedirect}]
    field: filters[].type
    avoids: URLRewrite
    why: A redirect and a rewrite do not go together.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: &filters ["spec.rules[].filters[]", "spec.rules[].backendRefs[].filters[]"]
    where: [{path: type, is: RequestHeaderModifier|ResponseHeaderModifier|RequestRedirect|URLRewrite}]
    unique: [type]
    why: A filter of this type may stand only once.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: *filters
    min-size: 2
    max-size: 2
    why: A filter takes its type, and the one field that goes with it.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: *filters
    field: "*.remove[]"
    unique: []
    why: A header may stand only once.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: &paths ["spec.rules[].filters[].*.path", "spec.rules[].backendRefs[].filters[].*.path"]
    where: [{path: type, is: ReplaceFullPath}]
    has: [replaceFullPath]
    max-size: 2
    why: A path of this type takes replaceFullPath, and nothing else.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: *paths
    where: [{path: type, is: ReplacePrefixMatch}]
    has: [replacePrefixMatch]
    max-size: 2
    why: A path of this type takes replacePrefixMatch, and nothing else.
