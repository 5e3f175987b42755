product: istio
release: "1.4"
source: https://github.com/istio/istio/tree/1.4.0/install/kubernetes/helm/istio-init/files

introduced:
  security.istio.io/v1beta1: [AuthorizationPolicy]

removed:
  # pluto lists this as "rbac.istio.io" with kind AuthorizationPolicies, which no object can match: the version is
  # missing and the kind is a plural. The names here are those of the CRD in 1.3.
  - rule: istio/rbac-v1alpha1
    api: rbac.istio.io/v1alpha1
    kinds: [AuthorizationPolicy]
    to: security.istio.io/v1beta1
    manual: The kind of that name in security.istio.io has another schema. Write the policy again.
