product: kubernetes
release: "1.28"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.28/release-notes/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1beta1: [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding]
  authentication.k8s.io/v1: [SelfSubjectReview]

removed:
  - rule: config/scheduler-v1beta2
    api: kubescheduler.config.k8s.io/v1beta2
    kinds: [KubeSchedulerConfiguration]
    deprecated: "1.25"
    to: kubescheduler.config.k8s.io/v1beta3
    note: Health checks and metrics are served only on the secure port, 10259 by default.
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.27/config/v1beta2/types.go
    rewrite:
      # No scheduler that reads v1beta3 has the plain-HTTP listener that these two placed.
      - review: healthzBindAddress
        except: ["", "*:0"]
        why: Nothing listens there after the move, so point probes at the secure port first.
      - review: metricsBindAddress
        except: ["", "*:0"]
        why: Nothing listens there after the move, so point scrapers at the secure port first.
      - remove: healthzBindAddress
      - remove: metricsBindAddress
      - replace: profiles[].pluginConfig[].args.apiVersion
        values: {kubescheduler.config.k8s.io/v1beta2: kubescheduler.config.k8s.io/v1beta3}
      - call: scheduler-plugins
    example: |
      apiVersion: kubescheduler.config.k8s.io/v1beta2
      kind: KubeSchedulerConfiguration
      healthzBindAddress: 0.0.0.0:0
      profiles:
        - schedulerName: default-scheduler

gates:
  AdmissionWebhookMatchConditions: {stage: beta, default: true}
  AdvancedAuditing: {stage: removed}
  APISelfSubjectReview: {stage: ga, default: true, locked: true}
  ConsistentListFromCache: {stage: alpha, default: false}
  CRDValidationRatcheting: {stage: alpha, default: false}
  CronJobsScheduledAnnotation: {stage: beta, default: true}
  CSIMigrationGCE: {stage: removed}
  CSIMigrationRBD: {stage: deprecated, default: false}
  CSIStorageCapacity: {stage: removed}
  DefaultHostNetworkHostPortsInPodTemplates: {stage: deprecated, default: false}
  DelegateFSGroupToCSIDriver: {stage: removed}
  DevicePluginCDIDevices: {stage: alpha, default: false}
  DevicePlugins: {stage: removed}
  DisableAcceleratorUsageMetrics: {stage: removed}
  DryRun: {stage: removed}
  EndpointSliceTerminatingCondition: {stage: removed}
  EventedPLEG: {stage: alpha, default: false}
  ExpandedDNSConfig: {stage: ga, default: true, locked: true}
  ExperimentalHostUserNamespaceDefaulting: {stage: deprecated, default: false, locked: true}
  InTreePluginRBDUnregister: {stage: deprecated, default: false}
  IPTablesOwnershipCleanup: {stage: ga, default: true, locked: true}
  JobBackoffLimitPerIndex: {stage: alpha, default: false}
  JobPodReplacementPolicy: {stage: alpha, default: false}
  KMSv1: {stage: deprecated, default: true}
  KMSv2KDF: {stage: beta, default: false}
  KubeletCgroupDriverFromCRI: {stage: alpha, default: false}
  KubeletCredentialProviders: {stage: removed}
  KubeletPodResources: {stage: ga, default: true, locked: true}
  KubeletPodResourcesGetAllocatable: {stage: ga, default: true, locked: true}
  KubeProxyDrainingTerminatingNodes: {stage: alpha, default: false}
  LegacyServiceAccountTokenCleanUp: {stage: alpha, default: false}
  LegacyServiceAccountTokenTracking: {stage: ga, default: true, locked: true}
  MinimizeIPTablesRestore: {stage: ga, default: true, locked: true}
  MixedProtocolLBService: {stage: removed}
  NetworkPolicyStatus: {stage: removed}
  NewVolumeManagerReconstruction: {stage: beta, default: true}
  NodeOutOfServiceVolumeDetach: {stage: ga, default: true, locked: true}
  NodeSwap: {stage: beta, default: false}
  PersistentVolumeLastPhaseTransitionTime: {stage: alpha, default: false}
  PodHasNetworkCondition: {stage: removed, on-from: "1.29", note: PodReadyToStartContainersCondition succeeds it.}
  PodHostIPs: {stage: alpha, default: false}
  PodIndexLabel: {stage: beta, default: true}
  PodReadyToStartContainersCondition: {stage: alpha, default: false}
  PodSecurity: {stage: removed}
  ProbeTerminationGracePeriod: {stage: ga, default: true, locked: true}
  ProxyTerminatingEndpoints: {stage: ga, default: true, locked: true}
  RetroactiveDefaultStorageClass: {stage: ga, default: true, locked: true}
  SchedulerQueueingHints: {stage: beta, default: false}
  SELinuxMountReadWriteOncePod: {stage: beta, default: true}
  SeparateCacheWatchRPC: {stage: beta, default: true}
  ServiceInternalTrafficPolicy: {stage: removed}
  ServiceIPStaticSubrange: {stage: removed}
  ServiceNodePortStaticSubrange: {stage: beta, default: true}
  SidecarContainers: {stage: alpha, default: false}
  SkipReadOnlyValidationGCE: {stage: alpha, default: false}
  TopologyManagerPolicyBetaOptions: {stage: beta, default: true}
  TopologyManagerPolicyOptions: {stage: beta, default: true}
  UnknownVersionInteroperabilityProxy: {stage: alpha, default: false}
  UserNamespacesStatelessPodsSupport: {stage: removed, on-from: "1.33", note: UserNamespacesSupport succeeds it.}
  UserNamespacesSupport: {stage: alpha, default: false}
  ValidatingAdmissionPolicy: {stage: beta, default: false}
  WindowsHostProcessContainers: {stage: removed}

kubeadm-gates:
  UpgradeAddonsBeforeControlPlane: {stage: deprecated, default: false}

flags:
  - names: [lock-object-name]
    components: [kube-scheduler]
    rename: leader-elect-resource-name
    rename-from: "1.16"
    beside: {flag: config, harmless: ["*"]}
  - names: [lock-object-namespace]
    components: [kube-scheduler]
    rename: leader-elect-resource-namespace
    rename-from: "1.16"
    beside: {flag: config, harmless: ["*"]}

metrics:
  - name: apiserver_request_slo_duration_seconds*
    note: Use apiserver_request_sli_duration_seconds.
  - name: scheduler_scheduler_goroutines
    note: Use scheduler_goroutines, and check the labels.

fields:
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].cephfs
    effect: deprecated
    message: the cephfs volume driver is deprecated since 1.28, and goes in 1.31; use the Ceph CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.cephfs
    effect: deprecated
    message: the cephfs volume driver is deprecated since 1.28, and goes in 1.31; use the Ceph CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].rbd
    effect: deprecated
    message: the rbd volume driver is deprecated since 1.28, and goes in 1.31; use the Ceph CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.rbd
    effect: deprecated
    message: the rbd volume driver is deprecated since 1.28, and goes in 1.31; use the Ceph CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/rbd]
    effect: deprecated
    message: the rbd volume driver is deprecated since 1.28, and goes in 1.31; use the Ceph CSI driver.
