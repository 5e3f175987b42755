# The rules that are written in Rust, and better summaries for some that the passes define.
- id: api/chart-kube-version
  summary: A chart's `kubeVersion` excludes the target.
  details:
    - >-
      Helm refuses to install or upgrade such a chart. Only its author knows whether it works, so there is no fix.
  sources: [https://helm.sh/docs/topics/charts/]
- id: api/crd-deprecated
  summary: An object is on a version that its CustomResourceDefinition in the same tree marks deprecated.
  details:
    - >-
      A migration file of your own can say how to move it.
  sources: &versioning [https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/]
- id: api/crd-unserved
  summary: An object is on a version that its CustomResourceDefinition in the same tree does not serve.
  details:
    - >-
      If the tree holds several copies of the definition, a version that any of them serves is accepted.
  sources: *versioning
- id: api/half-migrated
  summary: An object has the `apiVersion` of one version and fields of another.
  details:
    - >-
      The server refuses such an object, or drops the fields that it does not know. The fix finishes the move. It
      writes no old default, since nothing says which version the object came from.
  example: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web
    spec:
      backend:
        serviceName: web
        servicePort: http
  sources: &guide [https://kubernetes.io/docs/reference/using-api/deprecation-guide/]
- id: api/missing-kind
  summary: A Helm release record holds an object whose version the server does not serve, and no pass covers it.
  details:
    - >-
      If the server has the kind in another version, the record moves to that one. Otherwise the object only leaves
      the record with `--drop-missing-kinds`.
  sources: [https://helm.sh/docs/topics/kubernetes_apis/]
- id: api/not-yet-served
  summary: An object is on a version that is newer than the target.
  details:
    - >-
      kubelift never rewrites backwards, so there is no fix.
  sources: *guide
- id: api/patch
  summary: A patch, a target or a field path is written for a version that its object has left, or must leave.
  details:
    - >-
      kustomize passes by a patch whose target names another version, and exits with 0. A patch whose base is in the
      tree moves with that base and gets no finding of its own. This rule is for the rest: the base is remote or
      missing, or someone moved it alone. Both fixes are unsafe.
  example: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: shop
    spec:
      patches:
        - target: {group: extensions, version: v1beta1, kind: Ingress}
          patch: |
            - op: replace
              path: /spec/rules/0/http/paths/0/backend/serviceName
              value: shop
  sources: [https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/patches/]
- id: api/reference
  summary: A field names another object by a version that the target has removed or deprecated.
  details: ["It covers `scaleTargetRef` and its kin, owner references, Flux's `healthChecks` and Argo CD's `ignoreDifferences`."]
  example: |
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      name: web
    spec:
      scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
  sources: *guide
- id: api/stale-match
  summary: A rule picks a kind only by a group or version that it has left, and so no longer matches it.
  details:
    - >-
      It covers RBAC, admission webhooks and policies, audit policies, Gatekeeper and Kyverno. The fix widens what is
      granted or intercepted, so it is unsafe.
  example: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: ingress-reader
    rules:
      - apiGroups: [extensions]
        resources: [ingresses]
        verbs: [get]
  sources: *guide
- id: api/values-override
  summary: A chart's value changes with the object that it goes into, so users' overrides must change too.
  details:
    - >-
      kubelift migrates the chart's own values files and schema. It cannot reach those of the chart's users.
  sources: [https://helm.sh/docs/chart_template_guide/values_files/]
- id: field/ambiguous-address
  summary: An IP address has leading zeros or is IPv4 written as IPv6, or a range has bits set past its prefix.
  details:
    - >-
      From 1.36 the server refuses these in new objects. What was meant is not clear, so there is no fix.
  example: |
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      loadBalancerSourceRanges: [192.0.2.5/24]
  sources: &n36 [https://github.com/kubernetes/sig-release/blob/master/releases/release-1.36/release-notes/release-notes-draft.md]
- id: field/apparmor-annotation
  summary: A pod sets its AppArmor profile by annotation, which is deprecated since 1.30.
  example: |
    apiVersion: apps/v1
    kind: Deployment
    spec:
      template:
        metadata:
          annotations:
            container.apparmor.security.beta.kubernetes.io/web: runtime/default
        spec:
          containers:
            - name: web
  sources: [https://github.com/kubernetes/kubernetes/pull/123435]
- id: field/claim-status-access
  summary: A role may write the status of ResourceClaims but lacks the finer permissions that 1.36 asks for.
  example: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    rules:
      - {apiGroups: [resource.k8s.io], resources: [resourceclaims/status], verbs: [update]}
  sources: *n36
- id: field/critical-pod
  summary: A pod is marked critical by an annotation that does nothing since 1.16, and has no priority class.
  example: |
    apiVersion: apps/v1
    kind: DaemonSet
    spec:
      template:
        metadata:
          annotations:
            scheduler.alpha.kubernetes.io/critical-pod: ""
        spec:
          containers:
            - name: agent
  sources: [https://github.com/kubernetes/kubernetes/pull/80342]
- id: field/frozen-registry
  summary: An image comes from k8s.gcr.io, which is frozen.
  example: |
    apiVersion: apps/v1
    kind: Deployment
    spec:
      template:
        spec:
          containers:
            - image: k8s.gcr.io/pause:3.9
  sources: [https://github.com/kubernetes/kubernetes/pull/109938]
- id: field/image-volume
  summary: A pod template has an image volume with no reference, which 1.37 refuses.
  example: |
    apiVersion: apps/v1
    kind: Deployment
    spec:
      template:
        spec:
          volumes:
            - name: model
              image: {reference: ""}
  sources: &n37 [https://github.com/kubernetes/sig-release/blob/master/releases/release-1.37/release-notes/release-notes-draft.md]
- id: field/master-role
  summary: A pod selects or tolerates control-plane nodes by the `master` role, which kubeadm replaced in 1.24.
  example: |
    apiVersion: apps/v1
    kind: DaemonSet
    spec:
      template:
        spec:
          tolerations:
            - key: node-role.kubernetes.io/master
              effect: NoSchedule
  sources: [https://github.com/kubernetes/kubernetes/pull/107533]
- id: field/node-label
  summary: A selector names a deprecated `beta.kubernetes.io` or `failure-domain` node label.
  example: |
    apiVersion: apps/v1
    kind: Deployment
    spec:
      template:
        spec:
          nodeSelector:
            beta.kubernetes.io/os: linux
  sources: [https://github.com/kubernetes/kubernetes/pull/96033]
- id: field/proxy-mode-unset
  summary: kube-proxy is given no mode, which is deprecated since 1.37.
  details:
    - >-
      The fix writes today's default on Linux. A configuration for Windows is left alone.
  example: |
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    clusterCIDR: 10.244.0.0/16
  sources: *n37
- id: field/seccomp-annotation
  summary: A pod sets its seccomp profile by annotation, which is ignored from 1.27.
  example: |
    apiVersion: apps/v1
    kind: Deployment
    spec:
      template:
        metadata:
          annotations:
            seccomp.security.alpha.kubernetes.io/pod: runtime/default
        spec:
          containers:
            - name: web
  sources: [https://github.com/kubernetes/kubernetes/pull/114947]
- id: field/selinux-shared-volume
  summary: Containers with different SELinux labels share a claim, which 1.37 mounts with one label.
  details:
    - >-
      It only matters on SELinux nodes, with a CSI driver that sets `seLinuxMount`. Both containers must be among the files checked.
  example: |
    apiVersion: v1
    kind: Pod
    spec:
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: shared}}
      containers:
        - {name: a, volumeMounts: [{name: data}], securityContext: {seLinuxOptions: {level: "s0:c1"}}}
        - {name: b, volumeMounts: [{name: data}], securityContext: {seLinuxOptions: {level: "s0:c2"}}}
  sources: *n37
- id: field/statefulset-service-name
  summary: A StatefulSet's `serviceName` is not a DNS label, so from 1.33 it cannot be created.
  example: |
    apiVersion: apps/v1
    kind: StatefulSet
    spec:
      serviceName: db.internal
  sources: [https://github.com/kubernetes/sig-release/blob/master/releases/release-1.33/release-notes/release-notes-draft.md]
- id: field/static-pod-reference
  summary: A static Pod refers to a Secret, a ConfigMap or another API object, so from 1.34 the kubelet refuses it.
  details:
    - >-
      A Pod counts as static if it lies in a folder such as `etc/kubernetes/manifests`, is written to one, or runs a
      Kubernetes component on the host's network.
  example: |
    apiVersion: v1
    kind: Pod
    spec:
      hostNetwork: true
      serviceAccountName: scheduler
      containers:
        - command: [kube-scheduler]
  sources: [https://github.com/kubernetes/sig-release/blob/master/releases/release-1.34/release-notes/release-notes-draft.md]
- id: field/volume-type
  summary: A volume or a storage class uses an in-tree driver that was removed.
- id: field/webhook-on-reviews
  summary: An admission webhook intercepts token or access reviews, for which 1.37 no longer calls it.
  example: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    webhooks:
      - clientConfig: {url: "https://example.com"}
        rules: [{resources: [tokenreviews]}]
  sources: *n37
- id: file/broken-reference
  summary: A kustomization names a file that does not exist, or leads back to itself.
  sources: [https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/resource/]
- id: file/not-analysed
  summary: A file names something that a rule looks for, and cannot be analysed.
  details:
    - >-
      It is an error if the target has removed that thing, and a warning otherwise. `--select` does not hide it; `--ignore` does.
  example: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: web
- id: flag/admission-plugin
  summary: kube-apiserver is given the name of an admission plugin that was removed, which stops its start.
  details:
    - >-
      Deleting it from the disabled plugins is safe. Deleting an enabled one is unsafe unless it did nothing any more.
  example: |
    kube-apiserver --enable-admission-plugins=NodeRestriction,PodSecurityPolicy
  sources: [https://kubernetes.io/docs/reference/command-line-tools-reference/kube-apiserver/]
- id: flag/cloud-provider
  summary: The kubelet or the controller manager is given a built-in cloud provider, which is gone.
  details:
    - >-
      OpenStack went in 1.26 and AWS in 1.27. The rest are off by default from 1.29 and gone from 1.31. There is no fix,
      since the cloud's own controller manager must be installed first.
  example: |
    kubelet --cloud-provider=aws
  sources: [https://github.com/kubernetes/enhancements/tree/master/keps/sig-cloud-provider/2395-removing-in-tree-cloud-providers]
- id: flag/controller
  summary: kube-controller-manager's `--controllers` names a controller that was removed, which stops its start.
  example: |
    kube-controller-manager --controllers=*,-service,bootstrapsigner
  sources: [https://github.com/kubernetes/kubernetes/pull/138002]
- id: flag/kubectl-run-filename
  summary: "`kubectl run` is given `-f`, which it ignores and 1.37 deprecates."
  example: |
    kubectl run web --image=nginx -f pod.yaml
  sources: *n37
- id: flag/removed
  summary: A component is given a flag that was removed, which stops its start.
  details:
    - >-
      A renamed flag gets its new name. Deleting one is safe if its value asked for what the component now does anyway,
      and unsafe otherwise. Where the component cannot be told, nothing is reported.
  example: |
    kube-apiserver --insecure-port=0 --service-account-api-audiences api --v=2
  sources: [https://kubernetes.io/docs/reference/command-line-tools-reference/]
- id: gate/dependency
  summary: A feature gate is off while another that needs it is on, which stops the start from 1.35.
  example: |
    kubelet --feature-gates=GracefulNodeShutdown=false
  sources: &gates [https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/]
- id: gate/locked
  summary: A feature gate is locked, so setting it the other way stops the start.
  details:
    - >-
      Set to its locked value, it is only deprecated, and deleting it is safe.
  example: |
    kube-apiserver --feature-gates=DynamicResourceAllocation=false --v=2
  sources: *gates
- id: gate/not-yet-known
  summary: A feature gate is newer than the target, and an unknown gate stops the start.
  sources: *gates
- id: gate/removed
  summary: A feature gate was removed, and an unknown gate stops the start.
  details:
    - >-
      Deleting it is safe if it states what the target does anyway, and unsafe otherwise. An emptied flag or map goes with its last entry.
  example: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    featureGates:
      EphemeralContainers: true
      RotateKubeletServerCertificate: true
  sources: [https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates-removed/]
- id: kubeadm/flex-volume
  summary: The controller manager has a FlexVolume folder, which kubeadm no longer mounts from 1.36.
  example: |
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: ClusterConfiguration
    controllerManager:
      extraArgs:
        - {name: flex-volume-plugin-dir, value: /opt/flex}
  sources: *n36
- id: kubeadm/key-algorithm
  summary: kubeadm's gate `PublicKeysECDSA` is deprecated for the field `encryptionAlgorithm`.
  details: ["Either value of the gate overrides the field, so the fix sets the field too. From 1.37 this is `gate/removed`."]
  sources: *n37
- id: kubeadm/kind-patch
  summary: A kind cluster has a patch for a kubeadm version other than the one that kind writes for the target.
  details:
    - >-
      kind skips such a patch without a word. A merge patch with no `apiVersion` suits every version and is left alone.
  example: |
    apiVersion: kind.x-k8s.io/v1alpha4
    kind: Cluster
    kubeadmConfigPatches:
      - |
        apiVersion: kubeadm.k8s.io/v1beta3
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
            v: "4"
  sources: [https://kind.sigs.k8s.io/docs/user/configuration/]
- id: metric/removed
  summary: A Prometheus rule or a Grafana dashboard queries a metric that is gone.
  example: |
    expr: container_cpu_load_average_10s > 4
  sources: &metrics [https://kubernetes.io/docs/reference/instrumentation/metrics/]
- id: metric/renamed
  summary: A Prometheus rule or a Grafana dashboard queries a metric by its old name.
  example: |
    expr: rate(volume_operation_total_errors[5m]) > 0
  sources: *metrics
