product: kubernetes
release: "1.36"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.36/release-notes/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1: [MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
  resource.k8s.io/v1alpha3: [ResourcePoolStatusRequest]
  resource.k8s.io/v1beta2: [DeviceTaintRule]
  scheduling.k8s.io/v1alpha2: [PodGroup, Workload]

removed:
  - rule: api/podgroup-v1alpha1
    api: scheduling.k8s.io/v1alpha1
    kinds: [Workload]
    to: scheduling.k8s.io/v1alpha2
    manual: >-
      Its pod groups became templates for separate PodGroup objects, which Pods name in spec.schedulingGroup instead of
      spec.workloadRef.
    source: https://github.com/kubernetes/api/blob/release-1.35/scheduling/v1alpha1/types.go

  - rule: config/webhook-admission-v1alpha1
    api: apiserver.config.k8s.io/v1alpha1
    kinds: [WebhookAdmission]
    deprecated: "1.17"
    to: apiserver.config.k8s.io/v1
    to-kind: WebhookAdmissionConfiguration
    source: https://github.com/kubernetes/apiserver/blob/release-1.35/pkg/admission/plugin/webhook/config/apis/webhookadmission/v1alpha1/types.go

deprecated:
  - rule: api/dra-v1alpha3
    api: resource.k8s.io/v1alpha3
    kinds: [DeviceTaintRule]
    to: resource.k8s.io/v1beta2
    source: https://github.com/kubernetes/api/blob/master/resource/v1alpha3/types.go
    rewrite:
      - refuse: spec.deviceSelector.deviceClassName
        why: A rule now selects by driver, pool and device name only.
      - refuse: spec.deviceSelector.selectors
        why: A rule now selects by driver, pool and device name only.
    example: |
      apiVersion: resource.k8s.io/v1alpha3
      kind: DeviceTaintRule
      metadata:
        name: maintenance
      spec:
        deviceSelector:
          driver: gpu.example.com
        taint:
          key: example.com/maintenance
          effect: NoSchedule

  - rule: api/dra-v1beta2
    api: resource.k8s.io/v1beta2
    kinds: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]
    to: resource.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/resource/v1beta2/types.go

  - rule: api/leasecandidate-v1beta1
    api: coordination.k8s.io/v1beta1
    kinds: [LeaseCandidate]
    note: It has no successor yet.
    source: https://github.com/kubernetes/api/blob/master/coordination/v1beta1/types.go

gates:
  AllowServiceExternalIPs: {stage: ga, default: true}
  AtomicFIFO: {stage: beta, default: true}
  ClientsAllowCARotation: {stage: beta, default: true}
  ClientsAllowTLSCacheGC: {stage: beta, default: true}
  ComponentFlagz: {stage: beta, default: true}
  ComponentStatusz: {stage: beta, default: true}
  ConstrainedImpersonation: {stage: beta, default: true}
  ControllerManagerReleaseLeaderElectionLockOnExit: {stage: alpha, default: false}
  CRDObservedGenerationTracking: {stage: beta, default: true}
  CRIListStreaming: {stage: alpha, default: false}
  CSIMigrationPortworx: {stage: removed}
  CSIServiceAccountTokenSecrets: {stage: ga, default: true, locked: true}
  CustomCPUCFSQuotaPeriod: {stage: ga, default: true}
  DeclarativeValidation: {stage: ga, default: true, locked: true}
  DeclarativeValidationBeta: {stage: beta, default: true}
  DeclarativeValidationTakeover: {stage: deprecated, default: false}
  DisableCPUQuotaWithExclusiveCPUs: {stage: deprecated, default: true}
  DisableNodeKubeProxyVersion: {stage: deprecated, default: true, locked: true}
  DRAAdminAccess: {stage: ga, default: true, locked: true}
  DRAConsumableCapacity: {stage: beta, default: true}
  DRADeviceBindingConditions: {stage: beta, default: true}
  DRADeviceTaintRules: {stage: beta, default: false}
  DRADeviceTaints: {stage: beta, default: true}
  DRAExtendedResource: {stage: beta, default: true}
  DRAListTypeAttributes: {stage: alpha, default: false}
  DRANodeAllocatableResources: {stage: alpha, default: false}
  DRAPartitionableDevices: {stage: beta, default: true}
  DRAPrioritizedList: {stage: ga, default: true}
  DRAResourceClaimGranularStatusAuthorization: {stage: beta, default: true, needs: [DRAResourceClaimDeviceStatus]}
  DRAResourcePoolStatus: {stage: alpha, default: false}
  DRAWorkloadResourceClaims: {stage: alpha, default: false, needs: [GenericWorkload]}
  ExtendWebSocketsToKubelet: {stage: beta, default: true, needs: [NodeDeclaredFeatures]}
  ExternalServiceAccountTokenSigner: {stage: ga, default: true, locked: true}
  GitRepoVolumeDriver: {stage: deprecated, default: false, locked: true}
  HonorPVReclaimPolicy: {stage: removed}
  ImageVolume: {stage: ga, default: true, locked: true}
  ImageVolumeWithDigest: {stage: alpha, default: false}
  InOrderInformers: {stage: ga, default: true, locked: true}
  InPlacePodLevelResourcesVerticalScaling: {stage: beta, default: true}
  InPlacePodVerticalScalingAllocatedStatus: {stage: removed}
  InPlacePodVerticalScalingInitContainers: {stage: beta, default: true, needs: [NodeDeclaredFeatures]}
  InTreePluginPortworxUnregister: {stage: removed}
  KubeletFineGrainedAuthz: {stage: ga, default: true, locked: true}
  KubeletPodResourcesDynamicResources: {stage: ga, default: true, locked: true}
  KubeletPodResourcesGet: {stage: ga, default: true, locked: true}
  KubeletPSI: {stage: ga, default: true, locked: true}
  ManifestBasedAdmissionControlConfig: {stage: alpha, default: false}
  MemoryManager: {stage: removed}
  MutableCSINodeAllocatableCount: {stage: ga, default: true, locked: true}
  MutablePodResourcesForSuspendedJobs: {stage: beta, default: true}
  MutableSchedulingDirectivesForSuspendedJobs: {stage: beta, default: true}
  MutatingAdmissionPolicy: {stage: ga, default: true}
  NativeHistograms: {stage: alpha, default: false}
  NodeDeclaredFeatures: {stage: beta, default: true}
  NodeLogQuery: {stage: ga, default: true, locked: true}
  PersistentVolumeClaimUnusedSinceTime: {stage: alpha, default: false}
  PLEGOnDemandRelist: {stage: beta, default: true}
  PodLevelResourceManagers: {stage: alpha, default: false, needs: [PodLevelResources]}
  PodsAPI: {stage: alpha, default: false}
  ProcMountType: {stage: ga, default: true, locked: true}
  RelaxedServiceNameValidation: {stage: beta, default: true}
  ReloadKubeletClientCAFile: {stage: beta, default: true}
  ResourceHealthStatus: {stage: beta, default: true}
  ResourceHealthStatusMessage: {stage: beta, default: true, needs: [ResourceHealthStatus]}
  RestartAllContainersOnContainerExits: {stage: beta, default: true}
  SELinuxChangePolicy: {stage: ga, default: true, locked: true}
  SELinuxMountReadWriteOncePod: {stage: ga, default: true, locked: true}
  SeparateCacheWatchRPC: {stage: deprecated, default: false, locked: true}
  ServiceCIDRStatusFieldWiping: {stage: deprecated, default: true}
  ServiceTrafficDistribution: {stage: removed}
  ShardedListAndWatch: {stage: alpha, default: false}
  StaleControllerConsistencyDaemonSet: {stage: beta, default: true, needs: [AtomicFIFO]}
  StaleControllerConsistencyJob: {stage: beta, default: true, needs: [AtomicFIFO]}
  StaleControllerConsistencyReplicaSet: {stage: beta, default: true, needs: [AtomicFIFO]}
  StaleControllerConsistencyStatefulSet: {stage: beta, default: true, needs: [AtomicFIFO]}
  StrictIPCIDRValidation: {stage: beta, default: true}
  StructuredAuthorizationConfiguration: {stage: removed}
  TopologyAwareHints: {stage: removed}
  TopologyAwareWorkloadScheduling: {stage: alpha, default: false, needs: [GenericWorkload]}
  TopologyManagerPolicyOptions: {stage: ga, default: true, locked: true}
  UnknownVersionInteroperabilityProxy: {stage: beta, default: true}
  UnlockWhileProcessingFIFO: {stage: beta, default: true}
  UserNamespacesSupport: {stage: ga, default: true, locked: true}
  VolumeAttributesClass: {stage: ga, default: true, locked: true}
  WatchCacheInitializationPostStartHook: {stage: beta, default: true}
  WatchFromStorageWithoutResourceVersion: {stage: removed}
  WorkloadAwarePreemption: {stage: alpha, default: false, needs: [GangScheduling]}
  WorkloadWithJob: {stage: alpha, default: false, needs: [GenericWorkload]}

kubeadm-gates:
  ControlPlaneKubeletLocalMode: {stage: removed}
  NodeLocalCRISocket: {stage: ga, default: true, locked: true}

metrics:
  - {name: volume_operation_total_errors, rename: volume_operation_errors_total}
  - {name: etcd_bookmark_counts, rename: etcd_bookmark_total}
  - name: container_cpu_load_average_10s
    note: It has no successor.
  - name: container_cpu_load_d_average_10s
    note: It has no successor.
  - name: container_tasks_state
    note: It has no successor.

fields:
  - rule: field/external-ips
    kinds: [Service]
    path: spec.externalIPs
    effect: deprecated
    message: "`spec.externalIPs` is deprecated since 1.36; use a LoadBalancer Service or a Gateway."
    example: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
      spec:
        externalIPs: [192.0.2.10]
  - rule: field/workload-ref
    kinds: [Pod]
    path: spec.workloadRef
    effect: breaks
    message: a Pod's `workloadRef` was removed in 1.36; make a PodGroup and name it in `spec.schedulingGroup`.
    example: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: worker
      spec:
        workloadRef: {name: training, podGroup: workers}
  - rule: field/kuberc-allowlist
    kinds: [Preference]
    path: credentialPluginAllowlist[].name
    effect: deprecated
    message: in `credentialPluginAllowlist`, `name` is deprecated since 1.36 for `command`.
    rewrite-from: "1.36"
    rewrite:
      - move: credentialPluginAllowlist[].name
        to: credentialPluginAllowlist[].command
    example: |
      apiVersion: kubectl.config.k8s.io/v1beta1
      kind: Preference
      credentialPluginAllowlist:
        - name: cloud-login

unregistered: [autoscaling/v2beta1, autoscaling/v2beta2, scheduling.k8s.io/v1alpha1]
