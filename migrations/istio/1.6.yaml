product: istio
release: "1.6"
source: https://istio.io/latest/news/releases/1.6.x/announcing-1.6/upgrade-notes/

introduced:
  networking.istio.io/v1beta1: [WorkloadEntry]

removed:
  # pluto's row for this version names no kind; it had these two.
  - rule: istio/authentication-v1alpha1
    api: authentication.istio.io/v1alpha1
    kinds: [Policy, MeshPolicy]
    deprecated: "1.5"
    note: PeerAuthentication (mutual TLS) and RequestAuthentication (JWT) in security.istio.io replace it.
    manual: >-
      One policy becomes several objects that select workloads by label, not by service. Requiring a token takes an
      AuthorizationPolicy too.

  # The CRDs stay until 1.7, but 1.6 already ignores the objects.
  - rule: istio/rbac-v1alpha1
    api: rbac.istio.io/v1alpha1
    kinds: [ClusterRbacConfig, RbacConfig, ServiceRole, ServiceRoleBinding]
    deprecated: "1.4"
    note: AuthorizationPolicy in security.istio.io replaces it.
    manual: A role and its bindings become one policy that selects workloads by label, not by service.
