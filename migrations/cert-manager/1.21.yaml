# The newest release checked. It serves every version that the earlier passes lead to.
product: cert-manager
release: "1.21"
source: https://github.com/cert-manager/cert-manager/tree/v1.21.1/deploy/crds

constraints:
  - group: cert-manager.io
    kinds: [Certificate]
    at: [spec.privateKey.rotationPolicy]
    matches: Never|Always
    why: It takes only Never or Always.

  - group: cert-manager.io
    kinds: [Issuer, ClusterIssuer]
    at: [spec.venafi]
    has: [tpp, cloud, ngts]
    why: It needs one of tpp, cloud and ngts.

  - group: cert-manager.io
    kinds: [Issuer, ClusterIssuer]
    at: [spec.venafi]
    where: [{path: tpp.url, is: .*}]
    lacks: [cloud]
    why: It takes tpp or cloud, and not both.
