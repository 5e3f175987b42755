product: kubernetes
release: "1.37"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.37/release-notes/release-notes-draft.md

introduced:
  certificates.k8s.io/v1: [ClusterTrustBundle, PodCertificateRequest]
  lifecycle.k8s.io/v1alpha1: [Eviction, EvictionRequest]
  resource.k8s.io/v1: [DeviceTaintRule]
  scheduling.k8s.io/v1alpha3: [CompositePodGroup, PodGroup, Workload]
  scheduling.k8s.io/v1beta1: [PodGroup, Workload]
  storagemigration.k8s.io/v1: [StorageVersionMigration]

removed:
  - rule: api/clustertrustbundle-v1alpha1
    api: certificates.k8s.io/v1alpha1
    kinds: [ClusterTrustBundle]
    deprecated: "1.34"
    to: certificates.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.36/certificates/v1alpha1/types.go

  - rule: api/ipaddress-v1beta1
    api: networking.k8s.io/v1beta1
    kinds: [IPAddress]
    deprecated: "1.34"
    to: networking.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.36/networking/v1beta1/types.go

  - rule: api/podgroup-v1alpha2
    api: scheduling.k8s.io/v1alpha2
    kinds: [PodGroup]
    to: scheduling.k8s.io/v1beta1
    note: Delete the stored v1alpha2 objects before the upgrade.
    source: https://github.com/kubernetes/api/blob/release-1.36/scheduling/v1alpha2/types.go
    rewrite:
      - replace: spec.disruptionMode
        values: {Pod: {single: {}}, PodGroup: {all: {}}}
      - move: spec.podGroupTemplateRef.workload.workloadName
        to: spec.workloadRef.workloadName
      - move: spec.podGroupTemplateRef.workload.podGroupTemplateName
        to: spec.workloadRef.templateName
    example: |
      apiVersion: scheduling.k8s.io/v1alpha2
      kind: PodGroup
      metadata:
        name: training-workers
      spec:
        podGroupTemplateRef:
          workload:
            workloadName: training
            podGroupTemplateName: workers
        disruptionMode: PodGroup
        schedulingPolicy:
          gang:
            minCount: 4

  - rule: api/podgroup-v1alpha2
    api: scheduling.k8s.io/v1alpha2
    kinds: [Workload]
    to: scheduling.k8s.io/v1beta1
    note: Delete the stored v1alpha2 objects before the upgrade.
    source: https://github.com/kubernetes/api/blob/release-1.36/scheduling/v1alpha2/types.go
    rewrite:
      - replace: spec.podGroupTemplates[].disruptionMode
        values: {Pod: {single: {}}, PodGroup: {all: {}}}
    example: |
      apiVersion: scheduling.k8s.io/v1alpha2
      kind: Workload
      metadata:
        name: training
      spec:
        podGroupTemplates:
          - name: workers
            disruptionMode: PodGroup
            schedulingPolicy:
              gang:
                minCount: 4

  - rule: api/servicecidr-v1beta1
    api: networking.k8s.io/v1beta1
    kinds: [ServiceCIDR]
    deprecated: "1.34"
    to: networking.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.36/networking/v1beta1/types.go

  - rule: api/volumeattributesclass-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [VolumeAttributesClass]
    deprecated: "1.34"
    to: storage.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.36/storage/v1beta1/types.go

  - rule: kubeadm/v1beta3
    api: kubeadm.k8s.io/v1beta3
    kinds: [InitConfiguration, ClusterConfiguration, JoinConfiguration]
    deprecated: "1.31"
    to: kubeadm.k8s.io/v1beta4
    rewrite:
      - call: kubeadm-v1beta4
    example: |
      apiVersion: kubeadm.k8s.io/v1beta3
      kind: ClusterConfiguration
      apiServer:
        extraArgs:
          audit-log-path: /var/log/audit.log
          audit-log-maxage: "30"

deprecated:
  - rule: api/clustertrustbundle-v1beta1
    api: certificates.k8s.io/v1beta1
    kinds: [ClusterTrustBundle]
    to: certificates.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/certificates/v1beta1/types.go

  - rule: api/mutating-policy-v1beta1
    api: admissionregistration.k8s.io/v1beta1
    kinds: [MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
    to: admissionregistration.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/admissionregistration/v1beta1/types.go

  - rule: api/podcertificaterequest-v1beta1
    api: certificates.k8s.io/v1beta1
    kinds: [PodCertificateRequest]
    to: certificates.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/certificates/v1beta1/types.go
    rewrite:
      - refuse: spec.pkixPublicKey
        why: v1 takes spec.stubPKCS10Request instead, and only the holder of the private key can make one.
      - refuse: spec.proofOfPossession
        why: v1 takes spec.stubPKCS10Request instead, and only the holder of the private key can make one.
    example: |
      apiVersion: certificates.k8s.io/v1beta1
      kind: PodCertificateRequest
      metadata:
        name: web
      spec:
        signerName: example.com/signer
        podName: web
        podUID: 0b0e6c52-5c1f-4d0a-9d53-0d6f1c1f7a01
        serviceAccountName: default
        serviceAccountUID: 0b0e6c52-5c1f-4d0a-9d53-0d6f1c1f7a02
        nodeName: node-1
        nodeUID: 0b0e6c52-5c1f-4d0a-9d53-0d6f1c1f7a03
        stubPKCS10Request: MH8wMwIBADAAMCowBQYDK2VwAyEAnK7WgVcZDWuGLvYD82vlp5Hn6e8ny+2uIj9U+F+S2WOgADAFBgMrZXADQQBwROdZsNhw94n1O186DDcU5dnXoeQ3IB0siGmgwnHUsQ/o+YOzN3JI39Y0jcu7DKvfXBIUfaKXJrm805unuUAF

  - rule: api/storageversionmigration-v1beta1
    api: storagemigration.k8s.io/v1beta1
    kinds: [StorageVersionMigration]
    to: storagemigration.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/storagemigration/v1beta1/types.go

superseded:
  - rule: api/dra-v1beta2
    api: resource.k8s.io/v1beta2
    kinds: [DeviceTaintRule]
    to: resource.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/master/resource/v1beta2/types.go

  - rule: api/podgroup-v1alpha3
    api: scheduling.k8s.io/v1alpha3
    kinds: [PodGroup, Workload]
    to: scheduling.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/master/scheduling/v1alpha3/types.go

gates:
  AllowUnsafeMalformedObjectDeletion: {stage: beta, default: true}
  AnonymousAuthConfigurableEndpoints: {stage: removed}
  AnyVolumeDataSource: {stage: removed}
  APIServerTracing: {stage: removed}
  APIServerWebhookAuthenticationToken: {stage: alpha, default: false}
  AtomicWriteVolumeUserFields: {stage: alpha, default: false}
  AuthorizeNodeWithSelectors: {stage: removed}
  AuthorizeWithSelectors: {stage: removed}
  BtreeWatchCache: {stage: removed}
  ClusterTrustBundle: {stage: ga, default: true}
  ClusterTrustBundleProjection: {stage: ga, default: true}
  CompositePodGroup: {stage: alpha, default: false, needs: [GenericWorkload, TopologyAwareWorkloadScheduling]}
  ConcurrentWatchObjectDecode: {stage: beta, default: true}
  ConsistentListFromCache: {stage: removed}
  ConsistentListFromCacheSkipTimeoutFallback: {stage: alpha, default: false}
  DeclarativeValidationTakeover: {stage: deprecated, default: false, locked: true}
  DefaultPodSysctls: {stage: alpha, default: false}
  DisableCPUQuotaWithExclusiveCPUs: {stage: deprecated, default: true, locked: true}
  DRADerivedAttributes: {stage: alpha, default: false}
  DRADeviceCompatibilityGroups: {stage: alpha, default: false, needs: [DRAPartitionableDevices]}
  DRADeviceTaintRules: {stage: ga, default: true}
  DRADeviceTaints: {stage: ga, default: true}
  DRAExtendedResource: {stage: ga, default: true, locked: true}
  DRAFractionalCapacityRange: {stage: beta, default: false, needs: [DRAConsumableCapacity]}
  DRAOptionalNodeOperations: {stage: alpha, default: false}
  DRAPartitionableDevicesType: {stage: alpha, default: false, needs: [DRAPartitionableDevices, DRAResourcePoolStatus]}
  DRAPrioritizedList: {stage: ga, default: true, locked: true}
  DRAResourceClaimDeviceStatus: {stage: ga, default: true, locked: true}
  DRAWorkloadResourceClaims: {stage: beta, default: false}
  EmptyDirVolumeMode: {stage: alpha, default: false}
  EtcdRangeStream: {stage: beta, default: true}
  EvictionRequestAPI: {stage: alpha, default: false}
  ExcludeAdmissionWebhookVirtualResources: {stage: beta, default: true}
  GangScheduling: {stage: removed, merged-into: GenericWorkload}
  GenericWorkload: {stage: beta, default: false}
  GRPCContainerProbeTLS: {stage: alpha, default: false}
  H2CContainerProbe: {stage: alpha, default: false}
  HostnameOverride: {stage: ga, default: true, locked: true}
  HPAConfigurableTolerance: {stage: ga, default: true, locked: true}
  HPAGeneration: {stage: beta, default: true}
  HPAOptimizedSelectorStore: {stage: beta, default: true}
  HPAScaleToZero: {stage: beta, default: true}
  HugepageAwareEviction: {stage: beta, default: true}
  InPlacePodVerticalScalingInitContainers: {stage: ga, default: true, locked: true}
  InPlacePodVerticalScalingMemoryBackedVolumes: {stage: alpha, default: false}
  InPlacePodVerticalScalingSchedulerPreemption: {stage: alpha, default: false}
  InterPodAffinityHostnameFastPath: {stage: alpha, default: false}
  JobBackoffLimitPerIndex: {stage: removed}
  JobPodReplacementPolicy: {stage: removed}
  JobSuccessPolicy: {stage: removed}
  KubeletAllocatedPodsEndpoint: {stage: alpha, default: false}
  KubeletInUserNamespace: {stage: beta, default: true}
  KubeProxyIPVS: {stage: deprecated, default: true}
  KubeProxyNFTablesLocalhostNodePorts: {stage: alpha, default: false}
  LogarithmicScaleDown: {stage: removed}
  ManifestBasedAdmissionControlConfig: {stage: beta, default: true}
  MaxUnavailableStatefulSet: {stage: beta, default: true}
  MemoryQoS: {stage: beta, default: true}
  NativeHistograms: {stage: beta, default: true}
  NFTablesNetlink: {stage: beta, default: true}
  NodeControllerLeaseCircuitBreaker: {stage: beta, default: true, needs: [AtomicFIFO]}
  NodeDeclaredFeatures: {stage: ga, default: true, locked: true}
  NodeLifecycleConditions: {stage: alpha, default: false}
  OrderedNamespaceDeletion: {stage: removed}
  PersistentVolumeClaimUnusedSinceTime: {stage: beta, default: true}
  PLEGOnDemandRelist: {stage: ga, default: true, locked: true}
  PodAndContainerStatsFromCRI: {stage: beta, default: false}
  PodCertificateRequest: {stage: ga, default: true}
  PodGroupPreemptionPolicy: {stage: alpha, default: false, needs: [GenericWorkload]}
  PodLevelResourceManagers: {stage: beta, default: false}
  PodLevelResourcesFixDefaulting: {stage: beta, default: true, needs: [PodLevelResources]}
  PodLevelResourcesFixKubeletQOSClass: {stage: beta, default: true, needs: [PodLevelResources]}
  PodLifecycleSleepAction: {stage: removed}
  PodLifecycleSleepActionAllowZero: {stage: removed}
  PodReadyToStartContainersCondition: {stage: ga, default: true, locked: true}
  PodsAPI: {stage: beta, default: true}
  PreventStaticPodAPIReferences: {stage: removed}
  RelaxedDNSSearchValidation: {stage: removed}
  RelaxedServiceNameValidation: {stage: ga, default: true, locked: true}
  ResilientWatchCacheInitialization: {stage: removed}
  RetryGenerateName: {stage: removed}
  SchedulerPreQueueingHints: {stage: alpha, default: false}
  SchedulerQueueingHints: {stage: removed}
  SELinuxMount: {stage: ga, default: true}
  SidecarContainers: {stage: removed}
  StaleControllerConsistencyHPA: {stage: beta, default: true, needs: [AtomicFIFO]}
  StatefulSetRecreateStrategy: {stage: alpha, default: false}
  StorageCapacityScoring: {stage: beta, default: true}
  StorageVersionMigrator: {stage: ga, default: true}
  StreamingCollectionEncodingToJSON: {stage: removed}
  StreamingCollectionEncodingToProtobuf: {stage: removed}
  StructuredAuthenticationConfiguration: {stage: removed}
  VolumeBindMountOptions: {stage: alpha, default: false}
  VolumeLimitScaling: {stage: beta, default: true}
  WatchCacheInitializationPostStartHook: {stage: ga, default: true, locked: true}
  WatchListCompression: {stage: beta, default: true}
  WebhookRoundTripLoadBalancing: {stage: beta, default: true}
  WorkloadAwarePreemption: {stage: removed, merged-into: GenericWorkload}

kubeadm-gates:
  NodeLocalCRISocket: {stage: removed}
  PublicKeysECDSA:
    stage: removed
    note: Set encryptionAlgorithm instead, to ECDSA-P256 for true or RSA-2048 for false.

flags:
  - names: [concurrent-service-syncs]
    components: [kube-controller-manager]
    harmless: ["*"]
    harmless-from: "1.31"
  - names:
      - application-metrics-count-limit
      - container-hints
      - event-storage-age-limit
      - event-storage-event-limit
      - global-housekeeping-interval
    components: [kubelet]
    harmless: ["*"]
    harmless-from: "1.37"
  - names: [boot-id-file]
    components: [kubelet]
    harmless: [/proc/sys/kernel/random/boot_id]
    note: The node's boot ID, by which a reboot is noticed, is now always read from /proc/sys/kernel/random/boot_id.
  - names: [machine-id-file]
    components: [kubelet]
    harmless: [/etc/machine-id, "/etc/machine-id,/var/lib/dbus/machine-id"]
    note: The node's machine ID is now always read from /etc/machine-id or /var/lib/dbus/machine-id.
  - names: [containerd]
    components: [kubelet]
    harmless: [/run/containerd/containerd.sock]
    note: The kubelet's cAdvisor can no longer be given a containerd socket; check that container metrics still appear.
  - names: [containerd-namespace]
    components: [kubelet]
    harmless: [k8s.io]
    note: >-
      The kubelet's cAdvisor can no longer be given a containerd namespace; check that container metrics still appear.
  - names: [enable-load-reader, log-cadvisor-usage]
    components: [kubelet]
    boolean: true
    harmless: ["*"]
    harmless-from: "1.37"
  - names:
      - storage-driver-buffer-duration
      - storage-driver-db
      - storage-driver-host
      - storage-driver-password
      - storage-driver-table
      - storage-driver-user
    components: [kubelet]
    harmless: ["*"]
  - names: [storage-driver-secure]
    components: [kubelet]
    boolean: true
    harmless: ["*"]

admission-plugins:
  - {name: JobValidation, harmless-from: "1.37"}
  - {name: PodGroupWorkloadExists, harmless-from: "1.37"}

controllers:
  - {name: service, harmless-from: "1.31"}
  - {name: service-lb-controller, harmless-from: "1.31"}
  - {name: route, harmless-from: "1.31"}
  - {name: node-route-controller, harmless-from: "1.31"}
  - {name: cloud-node-lifecycle, harmless-from: "1.31"}
  - {name: cloud-node-lifecycle-controller, harmless-from: "1.31"}

metrics:
  - name: container_application_*
    note: It has no successor.
  - name: apiserver_storage_objects
    note: It is hidden by default; use apiserver_resource_objects, which has the group in a label of its own.
  - name: apiserver_cache_list_total
    note: It is hidden by default; see the apiserver_storage_list metrics with storage="watchcache".
  - name: apiserver_cache_list_fetched_objects_total
    note: It is hidden by default; see the apiserver_storage_list metrics with storage="watchcache".
  - name: apiserver_cache_list_returned_objects_total
    note: It is hidden by default; see the apiserver_storage_list metrics with storage="watchcache".

fields:
  - rule: field/event-qps
    kinds: [KubeletConfiguration]
    path: eventRecordQPS
    values: ["0"]
    effect: changed
    message: from 1.37 an event rate of 0 means no limit; before, it meant 5 a second.
    unsafe: The fix writes 50, the default; write 5 to keep the old rate, or leave 0 if no limit is what you want.
    rewrite:
      - replace: eventRecordQPS
        values: {"0": 50}
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      eventRecordQPS: 0
  - rule: field/node-logs
    kinds: [ClusterRole]
    path: rules[].resources[]
    values: [nodes/log, nodes/logs]
    effect: changed
    message: from 1.37 the kubelet logs its whole configuration at start, so access to node logs shows that too.
    example: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: log-reader
      rules:
        - apiGroups: [""]
          resources: [nodes/log]
          verbs: [get]
  - rule: field/kube-dns
    kinds: [Pod]
    path: spec.containers[].image
    values: ["*k8s-dns-kube-dns*", "*kubedns-amd64*"]
    effect: deprecated
    message: kube-dns is being retired; move to CoreDNS.
    source: https://github.com/kubernetes/dns
    example: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: dns
      spec:
        containers:
          - {name: dns, image: "registry.k8s.io/dns/k8s-dns-kube-dns:1.23.1"}

unregistered: [scheduling.k8s.io/v1alpha2]

notes:
  - >-
    SELinuxMount comes on. While still on 1.36, add selinux-warning-controller to the controller manager's --controllers
    and read selinux_warning_controller_selinux_volume_conflict. Nodes without SELinux are unaffected.
  - Delete stored scheduling.k8s.io/v1alpha2 objects before the upgrade.
  - >-
    While a watch cache fills, a CRD's conversion webhook can get 10 calls at once from each API server
    (ConcurrentWatchObjectDecode).
  - >-
    While a watch cache fills, list and watch requests can get 429; clients that are not built on client-go must honour
    Retry-After.
  - The kubelet serves Pod data over a local gRPC API (PodsAPI), and logs its effective configuration at start.
  - MemoryQoS is on, but changes nothing until memoryThrottlingFactor or memoryReservationPolicy is set.
  - DRA drivers should leave the v1alpha1 health gRPC API, whose removal is planned for 1.40.
