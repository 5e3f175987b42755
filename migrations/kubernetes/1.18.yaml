product: kubernetes
release: "1.18"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.18/release-notes-draft.md

introduced:
  apiserver.k8s.io/v1beta1: [EgressSelectorConfiguration]
  flowcontrol.apiserver.k8s.io/v1alpha1: [FlowSchema, PriorityLevelConfiguration]
  kubescheduler.config.k8s.io/v1alpha2: [KubeSchedulerConfiguration]
  networking.k8s.io/v1beta1: [IngressClass]
  storage.k8s.io/v1: [CSIDriver]

superseded:
  - rule: config/egress-selector-v1alpha1
    api: apiserver.k8s.io/v1alpha1
    kinds: [EgressSelectorConfiguration]
    to: apiserver.k8s.io/v1beta1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1alpha1/types.go
    rewrite:
      - refuse: egressSelections[].connection.type
        why: Describe the connection with proxyProtocol and transport instead.
      - refuse: egressSelections[].connection.httpConnect
        why: Describe the connection with proxyProtocol and transport instead.
    example: |
      apiVersion: apiserver.k8s.io/v1alpha1
      kind: EgressSelectorConfiguration
      egressSelections:
        - name: cluster
          connection:
            proxyProtocol: Direct

gates:
  AnyVolumeDataSource: {stage: alpha, default: false}
  BlockVolume: {stage: ga, default: true, locked: true}
  ConfigurableFSGroupPolicy: {stage: alpha, default: false}
  CSIBlockVolume: {stage: ga, default: true, locked: true}
  CSIDriverRegistry: {stage: ga, default: true, locked: true}
  CSIMigrationOpenStack: {stage: beta, default: false}
  CustomResourceDefaulting: {stage: removed}
  CustomResourcePublishOpenAPI: {stage: removed}
  CustomResourceSubresources: {stage: removed}
  CustomResourceValidation: {stage: removed}
  CustomResourceWebhookConversion: {stage: removed}
  DefaultIngressClass: {stage: beta, default: true}
  EndpointSlice: {stage: beta, default: true}
  EndpointSliceProxying: {stage: alpha, default: false}
  EvenPodsSpread: {stage: beta, default: true}
  ExternalPolicyForExternalIP: {stage: ga, default: false}
  HugePageStorageMediumSize: {stage: alpha, default: false}
  ImmutableEphemeralVolumes: {stage: alpha, default: false}
  PodOverhead: {stage: beta, default: true}
  PodPriority: {stage: removed}
  ResourceQuotaScopeSelectors: {stage: removed}
  ScheduleDaemonSetPods: {stage: removed}
  SelectorIndex: {stage: alpha, default: false}
  ServiceAccountIssuerDiscovery: {stage: alpha, default: false}
  ServiceAppProtocol: {stage: alpha, default: false}
  StartupProbe: {stage: beta, default: true}
  StreamingProxyRedirects: {stage: deprecated, default: true}
  TaintBasedEvictions: {stage: ga, default: true, locked: true}
  TaintNodesByCondition: {stage: removed}
  TopologyManager: {stage: beta, default: true}
  VolumePVCDataSource: {stage: ga, default: true, locked: true}
  WindowsGMSA: {stage: ga, default: true, locked: true}
  WindowsRunAsUserName: {stage: ga, default: true, locked: true}

kubeadm-gates:
  CoreDNS: {stage: removed}
  PublicKeysECDSA: {stage: alpha, default: false}

flags:
  - names: [enable-inflight-quota-handler]
    components: [kube-apiserver]
    boolean: true
    rename: enable-priority-and-fairness
    rename-from: "1.18"

metrics:
  - {name: kubelet_runtime_operations, rename: kubelet_runtime_operations_total}
  - {name: kubelet_runtime_operations_errors, rename: kubelet_runtime_operations_errors_total}
  - name: kubelet_cgroup_manager_latency_microseconds*
    note: Use the histogram kubelet_cgroup_manager_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_pleg_relist_latency_microseconds*
    note: Use the histogram kubelet_pleg_relist_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_pod_start_latency_microseconds*
    note: Use the histogram kubelet_pod_start_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_pod_worker_latency_microseconds*
    note: Use the histogram kubelet_pod_worker_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_pod_worker_start_latency_microseconds*
    note: Use the histogram kubelet_pod_worker_start_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_runtime_operations_latency_microseconds*
    note: Use the histogram kubelet_runtime_operations_duration_seconds, which counts seconds, not microseconds.
  - name: kubelet_pleg_relist_interval_microseconds*
    note: Use the histogram kubelet_pleg_relist_interval_seconds, which counts seconds, not microseconds.

fields:
  - rule: field/ingress-class
    kinds: [Ingress]
    path: metadata.annotations["kubernetes.io/ingress.class"]
    except: [gce, gce-*] # GKE's controller reads only the annotation.
    effect: deprecated
    message: the annotation `kubernetes.io/ingress.class` is deprecated since 1.18; use `spec.ingressClassName`.
    unsafe: Some controllers read only the annotation, and the field needs an IngressClass of that name.
    rewrite-from: "1.18"
    rewrite:
      - call: ingress-class
      - move: metadata.annotations["kubernetes.io/ingress.class"]
        to: spec.ingressClassName
    example: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: web
        annotations:
          kubernetes.io/ingress.class: nginx
      spec:
        defaultBackend:
          service: {name: web, port: {number: 80}}
