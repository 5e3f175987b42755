product: kubernetes
release: "1.21"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.21/release-notes-draft.md

introduced:
  batch/v1: [CronJob]
  discovery.k8s.io/v1: [EndpointSlice]
  policy/v1: [PodDisruptionBudget]
  storage.k8s.io/v1beta1: [CSIStorageCapacity]

removed:
  - rule: api/cronjob-v2alpha1
    api: batch/v2alpha1
    kinds: [CronJob]
    to: batch/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.20/batch/v2alpha1/types.go

  - rule: api/flowcontrol-v1alpha1
    api: flowcontrol.apiserver.k8s.io/v1alpha1
    kinds: [FlowSchema, PriorityLevelConfiguration]
    deprecated: "1.20"
    to: flowcontrol.apiserver.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.20/flowcontrol/v1alpha1/types.go

gates:
  AllowInsecureBackendProxy: {stage: ga, default: true, locked: true}
  AttachVolumeLimit: {stage: removed}
  BlockVolume: {stage: removed}
  BoundServiceAccountTokenVolume: {stage: beta, default: true}
  ControllerManagerLeaderMigration: {stage: alpha, default: false}
  CRIContainerLogRotation: {stage: ga, default: true, locked: true}
  CronJobControllerV2: {stage: beta, default: true}
  CSIBlockVolume: {stage: removed}
  CSIDriverRegistry: {stage: removed}
  CSIMigrationAWSComplete: {stage: removed, note: InTreePluginAWSUnregister succeeds it.}
  CSIMigrationAzureDiskComplete: {stage: removed, note: InTreePluginAzureDiskUnregister succeeds it.}
  CSIMigrationAzureFile: {stage: beta, default: false}
  CSIMigrationAzureFileComplete: {stage: removed, note: InTreePluginAzureFileUnregister succeeds it.}
  CSIMigrationGCEComplete: {stage: removed, note: InTreePluginGCEUnregister succeeds it.}
  CSIMigrationOpenStack: {stage: beta, default: true}
  CSIMigrationOpenStackComplete: {stage: removed, note: InTreePluginOpenStackUnregister succeeds it.}
  CSINodeInfo: {stage: removed}
  CSIServiceAccountToken: {stage: beta, default: true}
  CSIStorageCapacity: {stage: beta, default: true}
  CSIVolumeHealth: {stage: alpha, default: false}
  DaemonSetUpdateSurge: {stage: alpha, default: false}
  DownwardAPIHugePages: {stage: beta, default: false}
  EfficientWatchResumption: {stage: beta, default: true}
  EndpointSlice: {stage: ga, default: true, locked: true}
  EndpointSliceNodeName: {stage: ga, default: true, locked: true}
  EvenPodsSpread: {stage: removed}
  GenericEphemeralVolume: {stage: beta, default: true}
  GracefulNodeShutdown: {stage: beta, default: true}
  HyperVContainer: {stage: removed}
  ImmutableEphemeralVolumes: {stage: ga, default: true, locked: true}
  IndexedJob: {stage: alpha, default: false}
  IngressClassNamespacedParams: {stage: alpha, default: false}
  InTreePluginAWSUnregister: {stage: alpha, default: false}
  InTreePluginAzureDiskUnregister: {stage: alpha, default: false}
  InTreePluginAzureFileUnregister: {stage: alpha, default: false}
  InTreePluginGCEUnregister: {stage: alpha, default: false}
  InTreePluginOpenStackUnregister: {stage: alpha, default: false}
  InTreePluginvSphereUnregister: {stage: alpha, default: false}
  IPv6DualStack: {stage: beta, default: true}
  KubeletPodResourcesGetAllocatable: {stage: alpha, default: false}
  LegacyNodeRoleBehavior: {stage: ga, default: false, locked: true}
  LogarithmicScaleDown: {stage: alpha, default: false}
  MemoryManager: {stage: alpha, default: false}
  NamespaceDefaultLabelName: {stage: beta, default: true}
  NetworkPolicyEndPort: {stage: alpha, default: false}
  NodeDisruptionExclusion: {stage: ga, default: true, locked: true}
  PodAffinityNamespaceSelector: {stage: alpha, default: false}
  PodDeletionCost: {stage: alpha, default: false}
  PodDisruptionBudget: {stage: ga, default: true, locked: true}
  PreferNominatedNode: {stage: alpha, default: false}
  ProbeTerminationGracePeriod: {stage: alpha, default: false}
  RootCAConfigMap: {stage: ga, default: true, locked: true}
  RotateKubeletClientCertificate: {stage: removed}
  RunAsGroup: {stage: ga, default: true, locked: true}
  ServiceAccountIssuerDiscovery: {stage: ga, default: true, locked: true}
  ServiceInternalTrafficPolicy: {stage: alpha, default: false}
  ServiceLoadBalancerClass: {stage: alpha, default: false}
  ServiceNodeExclusion: {stage: ga, default: true, locked: true}
  SuspendJob: {stage: alpha, default: false}
  Sysctls: {stage: ga, default: true, locked: true}
  TokenRequest: {stage: removed}
  TokenRequestProjection: {stage: removed}
  TopologyAwareHints: {stage: alpha, default: false}
  TTLAfterFinished: {stage: beta, default: true}
  VolumeCapacityPriority: {stage: alpha, default: false}
  VolumePVCDataSource: {stage: removed}
  WindowsEndpointSliceProxying: {stage: beta, default: true}
  WindowsGMSA: {stage: removed}
  WindowsRunAsUserName: {stage: removed}

kubeadm-gates:
  IPv6DualStack: {stage: beta, default: true}

flags:
  - names: [cleanup-ipvs]
    components: [kube-proxy]
    boolean: true
    harmless: ["true"]
    note: --cleanup now always flushes the IPVS rules too.
  - names: [enable-cadvisor-json-endpoints]
    components: [kubelet]
    boolean: true
    harmless: ["false"]
    harmless-from: "1.18"
    note: The kubelet no longer serves cAdvisor's JSON endpoints; read /stats/summary or /metrics/cadvisor.

admission-plugins:
  - name: DenyEscalatingExec
    note: Limit pods/exec and pods/attach with RBAC or an admission webhook instead.
  - name: DenyExecOnPrivileged
    note: Limit pods/exec and pods/attach with RBAC or an admission webhook instead.

metrics:
  - name: scheduler_binding_duration_seconds*
    note: Use scheduler_framework_extension_point_duration_seconds with extension_point="Bind".

unregistered: [batch/v2alpha1, discovery.k8s.io/v1alpha1]
