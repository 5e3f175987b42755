product: kubernetes
release: "1.33"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.33/release-notes/release-notes-draft.md

introduced:
  certificates.k8s.io/v1beta1: [ClusterTrustBundle]
  coordination.k8s.io/v1beta1: [LeaseCandidate]
  kubectl.config.k8s.io/v1alpha1: [Preference]
  networking.k8s.io/v1: [IPAddress, ServiceCIDR]
  resource.k8s.io/v1alpha3: [DeviceTaintRule]
  resource.k8s.io/v1beta2: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]

removed:
  - rule: api/selfsubjectreview-v1beta1
    api: authentication.k8s.io/v1beta1
    kinds: [SelfSubjectReview]
    deprecated: "1.30"
    to: authentication.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.32/authentication/v1beta1/types.go

gates:
  AdmissionWebhookMatchConditions: {stage: removed}
  AggregatedDiscoveryEndpoint: {stage: removed}
  AggregatedDiscoveryRemoveBetaType: {stage: deprecated, default: true}
  AllowParsingUserUIDFromCertAuth: {stage: beta, default: true}
  AnyVolumeDataSource: {stage: ga, default: true, locked: true}
  APIListChunking: {stage: removed}
  AppArmor: {stage: removed}
  AppArmorFields: {stage: removed}
  BtreeWatchCache: {stage: ga, default: true, locked: true}
  ClusterTrustBundle: {stage: beta, default: false}
  ClusterTrustBundleProjection: {stage: beta, default: false}
  ContainerStopSignals: {stage: alpha, default: false}
  CoordinatedLeaderElection: {stage: beta, default: false}
  CPUManager: {stage: removed}
  CPUManagerPolicyOptions: {stage: ga, default: true, locked: true}
  CRDValidationRatcheting: {stage: ga, default: true, locked: true}
  CSIMigrationPortworx: {stage: ga, default: true, locked: true}
  DeclarativeValidation: {stage: beta, default: true}
  DeclarativeValidationTakeover: {stage: beta, default: false}
  DeploymentReplicaSetTerminatingReplicas: {stage: alpha, default: false}
  DisableAllocatorDualWrite: {stage: beta, default: false}
  DisableCloudProviders: {stage: removed}
  DisableCPUQuotaWithExclusiveCPUs: {stage: beta, default: true}
  DisableKubeletCloudCredentialProviders: {stage: removed}
  DisableNodeKubeProxyVersion: {stage: deprecated, default: true}
  DRADeviceTaints: {stage: alpha, default: false}
  DRAPartitionableDevices: {stage: alpha, default: false}
  DRAPrioritizedList: {stage: alpha, default: false}
  DRAResourceClaimDeviceStatus: {stage: beta, default: true}
  EfficientWatchResumption: {stage: removed}
  GitRepoVolumeDriver: {stage: deprecated, default: false}
  HonorPVReclaimPolicy: {stage: ga, default: true, locked: true}
  HPAConfigurableTolerance: {stage: alpha, default: false}
  ImageVolume: {stage: beta, default: false}
  InOrderInformers: {stage: beta, default: true}
  InPlacePodVerticalScaling: {stage: beta, default: true}
  InPlacePodVerticalScalingAllocatedStatus: {stage: deprecated, default: false}
  JobBackoffLimitPerIndex: {stage: ga, default: true, locked: true}
  JobPodFailurePolicy: {stage: removed}
  JobSuccessPolicy: {stage: ga, default: true, locked: true}
  KubeletEnsureSecretPulledImages: {stage: alpha, default: false}
  KubeletFineGrainedAuthz: {stage: beta, default: true}
  KubeletPSI: {stage: alpha, default: false}
  KubeletServiceAccountTokenForCredentialProviders: {stage: alpha, default: false}
  KubeProxyDrainingTerminatingNodes: {stage: removed}
  LegacySidecarContainers: {stage: deprecated, default: false}
  ListFromCacheSnapshot: {stage: alpha, default: false}
  MatchLabelKeysInPodAffinity: {stage: ga, default: true, locked: true}
  MultiCIDRServiceAllocator: {stage: ga, default: true}
  MutableCSINodeAllocatableCount: {stage: alpha, default: false}
  NFTablesProxyMode: {stage: ga, default: true, locked: true}
  NodeInclusionPolicyInPodTopologySpread: {stage: ga, default: true, locked: true}
  OrderedNamespaceDeletion: {stage: beta, default: true}
  PDBUnhealthyPodEvictionPolicy: {stage: removed}
  PersistentVolumeLastPhaseTransitionTime: {stage: removed}
  PodLifecycleSleepActionAllowZero: {stage: beta, default: true}
  PodObservedGenerationTracking: {stage: alpha, default: false}
  PodTopologyLabelsAdmission: {stage: alpha, default: false}
  PreferSameTrafficDistribution: {stage: alpha, default: false}
  ProcMountType: {stage: beta, default: true}
  RecursiveReadOnlyMounts: {stage: ga, default: true, locked: true}
  ReduceDefaultCrashLoopBackOffDecay: {stage: alpha, default: false}
  RelaxedDNSSearchValidation: {stage: beta, default: true}
  RemainingItemCount: {stage: removed}
  RemoteRequestHeaderUID: {stage: beta, default: true}
  SchedulerAsyncPreemption: {stage: beta, default: true}
  SchedulerPopFromBackoffQ: {stage: beta, default: true}
  SELinuxChangePolicy: {stage: beta, default: true}
  SELinuxMount: {stage: beta, default: false}
  SeparateCacheWatchRPC: {stage: deprecated, default: false}
  ServiceAccountNodeAudienceRestriction: {stage: beta, default: true}
  ServiceAccountTokenNodeBinding: {stage: ga, default: true, locked: true}
  ServiceTrafficDistribution: {stage: ga, default: true, locked: true}
  SidecarContainers: {stage: ga, default: true, locked: true}
  StorageCapacityScoring: {stage: alpha, default: false}
  StorageNamespaceIndex: {stage: deprecated, default: true}
  StreamingCollectionEncodingToJSON: {stage: beta, default: true}
  StreamingCollectionEncodingToProtobuf: {stage: beta, default: true}
  StrictIPCIDRValidation: {stage: alpha, default: false}
  SupplementalGroupsPolicy: {stage: beta, default: true}
  TopologyAwareHints: {stage: ga, default: true, locked: true}
  UserNamespacesSupport: {stage: beta, default: true}
  VolumeCapacityPriority:
    stage: removed
    note: StorageCapacityScoring succeeds it, but by default prefers the node with the most free capacity.
  WatchBookmark: {stage: removed}
  WatchFromStorageWithoutResourceVersion: {stage: deprecated, default: false, locked: true}
  WatchList: {stage: beta, default: false}
  WindowsHostNetwork: {stage: deprecated, default: false}
  WinDSR: {stage: beta, default: true}

kubeadm-gates:
  ControlPlaneKubeletLocalMode: {stage: beta, default: true}
  EtcdLearnerMode: {stage: removed}
  WaitForAllControlPlaneComponents: {stage: beta, default: true}

flags:
  - names: [cloud-config]
    components: [kube-apiserver]
    harmless: ["*"]
    harmless-from: "1.31"
    beside: {flag: cloud-provider, except: [external, ""]}
  - names: [cloud-provider]
    components: [kube-apiserver]
    harmless: [external, ""]
    note: The built-in cloud providers are gone; run your provider's cloud-controller-manager.

metrics:
  - name: scheduler_pod_scheduling_duration_seconds*
    note: Use scheduler_pod_scheduling_sli_duration_seconds.

fields:
  - rule: field/git-repo
    kinds: [Pod]
    path: spec.volumes[].gitRepo
    effect: breaks
    message: >-
      the gitRepo volume driver is off from 1.33, and cannot be switched on from 1.36; use an `emptyDir` that an init
      container fills.
    example: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: site
      spec:
        volumes:
          - name: pages
            gitRepo: {repository: "https://example.com/site.git"}
  - rule: field/topology-mode
    kinds: [Service]
    path: metadata.annotations["service.kubernetes.io/topology-mode"]
    values: [Auto, auto]
    effect: deprecated
    message: >-
      the annotation `service.kubernetes.io/topology-mode` is deprecated since 1.33. `spec.trafficDistribution` is the
      nearest thing, but does not fall back when a zone is overloaded, and the annotation wins while both are set.
    example: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations:
          service.kubernetes.io/topology-mode: Auto
  - rule: api/endpoints-v1
    kinds: [Endpoints]
    path: kind
    values: [Endpoints]
    effect: deprecated
    message: v1 Endpoints is deprecated since 1.33, with no removal planned; use a discovery.k8s.io/v1 EndpointSlice.
    rewrite:
      - call: endpoints
    rewrite-from: "1.21"
    unsafe: Whatever reads or patches the Endpoints object loses it, and a label ties the slice to its Service's name.
    example: |
      apiVersion: v1
      kind: Endpoints
      metadata:
        name: database
      subsets:
        - addresses:
            - ip: 192.0.2.10
          ports:
            - port: 5432
  - rule: field/kubelet-value
    kinds: [KubeletConfiguration]
    path: containerLogMaxFiles
    values: ["0", "1"]
    effect: breaks
    message: the kubelet refuses a `containerLogMaxFiles` below 2 from 1.33.
    unsafe: The fix writes 2, so logs can take more room.
    rewrite:
      - replace: containerLogMaxFiles
        values: {"0": 2, "1": 2}

flag-values:
  - names: [container-log-max-files]
    components: [kubelet]
    values: ["0", "1"]
    effect: breaks
    to: "2"
    note: The fix writes 2, the least, so logs can take more room.

notes:
  - Clients that know only apidiscovery.k8s.io/v2beta1 fall back to one discovery request for each group.
  - Readers of a Pod's status.resize need the conditions PodResizePending and PodResizeInProgress.
  - Nodes no longer report a kube-proxy version.
