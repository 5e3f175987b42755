product: kubernetes
release: "1.29"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.29/release-notes/release-notes-draft.md

introduced:
  apiserver.config.k8s.io/v1alpha1: [AuthenticationConfiguration, AuthorizationConfiguration]
  flowcontrol.apiserver.k8s.io/v1: [FlowSchema, PriorityLevelConfiguration]
  networking.k8s.io/v1alpha1: [ServiceCIDR]
  storage.k8s.io/v1alpha1: [VolumeAttributesClass]

removed:
  - rule: api/clustercidr-v1alpha1
    api: networking.k8s.io/v1alpha1
    kinds: [ClusterCIDR]
    deprecated: "1.28"
    note: >-
      No built-in API replaces it; give pod ranges to kube-controller-manager with --cluster-cidr, or let the network
      plugin assign them.
    source: https://github.com/kubernetes/api/blob/release-1.28/networking/v1alpha1/types.go

  - rule: api/flowcontrol-v1beta2
    api: flowcontrol.apiserver.k8s.io/v1beta2
    kinds: [FlowSchema]
    deprecated: "1.26"
    to: flowcontrol.apiserver.k8s.io/v1beta3
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/flowcontrol-v1beta2
    api: flowcontrol.apiserver.k8s.io/v1beta2
    kinds: [PriorityLevelConfiguration]
    deprecated: "1.26"
    to: flowcontrol.apiserver.k8s.io/v1beta3
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - move: spec.limited.assuredConcurrencyShares
        to: spec.limited.nominalConcurrencyShares
    example: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
      kind: PriorityLevelConfiguration
      metadata:
        name: batch-jobs
      spec:
        type: Limited
        limited:
          assuredConcurrencyShares: 10
          limitResponse:
            type: Reject

  - rule: config/scheduler-v1beta3
    api: kubescheduler.config.k8s.io/v1beta3
    kinds: [KubeSchedulerConfiguration]
    deprecated: "1.26"
    to: kubescheduler.config.k8s.io/v1
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.28/config/v1beta3/types.go
    rewrite:
      - review: leaderElection.resourceLock
        values: [endpoints, configmaps]
        why: >-
          Only Lease locks are left, and a scheduler on the old lock does not see one; stop the old schedulers before
          the new ones start.
      - replace: leaderElection.resourceLock
        values: {endpoints: leases, configmaps: leases, endpointsleases: leases, configmapsleases: leases}
      - replace: profiles[].pluginConfig[].args.apiVersion
        values: {kubescheduler.config.k8s.io/v1beta3: kubescheduler.config.k8s.io/v1}
      - call: scheduler-plugins
    example: |
      apiVersion: kubescheduler.config.k8s.io/v1beta3
      kind: KubeSchedulerConfiguration
      leaderElection:
        resourceLock: endpointsleases
      profiles:
        - schedulerName: default-scheduler

gates:
  AllowServiceLBStatusOnNonLB: {stage: deprecated, default: false}
  APIListChunking: {stage: ga, default: true, locked: true}
  APIPriorityAndFairness: {stage: ga, default: true, locked: true}
  CloudDualStackNodeIPs: {stage: beta, default: true}
  ClusterTrustBundleProjection: {stage: alpha, default: false}
  CronJobTimeZone: {stage: removed}
  CSIMigrationvSphere: {stage: removed}
  CSINodeExpandSecret: {stage: ga, default: true, locked: true}
  CustomResourceValidationExpressions: {stage: ga, default: true, locked: true}
  DevicePluginCDIDevices: {stage: beta, default: true}
  DisableCloudProviders: {stage: beta, default: true}
  DisableKubeletCloudCredentialProviders: {stage: beta, default: true}
  DisableNodeKubeProxyVersion: {stage: alpha, default: false}
  DownwardAPIHugePages: {stage: removed}
  GRPCContainerProbe: {stage: removed}
  ImageMaximumGCAge: {stage: alpha, default: false}
  JobBackoffLimitPerIndex: {stage: beta, default: true}
  JobMutableNodeSchedulingDirectives: {stage: removed}
  JobPodReplacementPolicy: {stage: beta, default: true}
  JobReadyPods: {stage: ga, default: true, locked: true}
  JobTrackingWithFinalizers: {stage: removed}
  KMSv1: {stage: deprecated, default: false}
  KMSv2: {stage: ga, default: true, locked: true}
  KMSv2KDF: {stage: ga, default: true, locked: true}
  KubeletSeparateDiskGC: {stage: alpha, default: false}
  LegacyServiceAccountTokenCleanUp: {stage: beta, default: true}
  LegacyServiceAccountTokenNoAutoGeneration: {stage: removed}
  LoadBalancerIPMode: {stage: alpha, default: false}
  MatchLabelKeysInPodAffinity: {stage: alpha, default: false}
  MultiCIDRRangeAllocator: {stage: removed}
  NFTablesProxyMode: {stage: alpha, default: false}
  OpenAPIV3: {stage: removed}
  PersistentVolumeLastPhaseTransitionTime: {stage: beta, default: true}
  PodHostIPs: {stage: beta, default: true}
  PodLifecycleSleepAction: {stage: alpha, default: false}
  PodReadyToStartContainersCondition: {stage: beta, default: true}
  ProbeTerminationGracePeriod: {stage: removed}
  ReadWriteOncePod: {stage: ga, default: true, locked: true}
  RemainingItemCount: {stage: ga, default: true, locked: true}
  RetroactiveDefaultStorageClass: {stage: removed}
  RuntimeClassInImageCriApi: {stage: alpha, default: false}
  SeccompDefault: {stage: removed}
  SeparateTaintEvictionController: {stage: beta, default: true}
  ServiceAccountTokenJTI: {stage: alpha, default: false}
  ServiceAccountTokenNodeBinding: {stage: alpha, default: false}
  ServiceAccountTokenNodeBindingValidation: {stage: alpha, default: false}
  ServiceAccountTokenPodNodeInfo: {stage: alpha, default: false}
  ServiceNodePortStaticSubrange: {stage: ga, default: true, locked: true}
  SidecarContainers: {stage: beta, default: true}
  SkipReadOnlyValidationGCE: {stage: deprecated, default: true}
  StructuredAuthenticationConfiguration: {stage: alpha, default: false}
  StructuredAuthorizationConfiguration: {stage: alpha, default: false}
  TopologyManager: {stage: removed}
  TranslateStreamCloseWebsocketRequests: {stage: alpha, default: false}
  UnauthenticatedHTTP2DOSMitigation: {stage: beta, default: true}
  UserNamespacesPodSecurityStandards: {stage: alpha, default: false}
  VolumeAttributesClass: {stage: alpha, default: false}
  ZeroLimitedNominalConcurrencyShares: {stage: beta, default: false}

kubeadm-gates:
  EtcdLearnerMode: {stage: beta, default: true}
  PublicKeysECDSA: {stage: deprecated, default: false}

metrics:
  - name: apiserver_storage_db_total_size_in_bytes
    note: Use apiserver_storage_size_bytes, which has no endpoint label.

unregistered: [flowcontrol.apiserver.k8s.io/v1alpha1]
