product: kubernetes
release: "1.34"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.34/release-notes/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1beta1: [MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
  apiserver.config.k8s.io/v1: [AuthenticationConfiguration, TracingConfiguration]
  certificates.k8s.io/v1alpha1: [PodCertificateRequest]
  kubectl.config.k8s.io/v1beta1: [Preference]
  resource.k8s.io/v1: [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice]
  storage.k8s.io/v1: [VolumeAttributesClass]

removed:
  - rule: api/dra-v1alpha3
    api: resource.k8s.io/v1alpha3
    kinds: [DeviceClass]
    to: resource.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.33/resource/v1alpha3/types.go
    rewrite:
      - refuse: spec.suitableNodes
        why: Allocation by a control-plane controller is gone; the driver must publish ResourceSlices.
    example: |
      apiVersion: resource.k8s.io/v1alpha3
      kind: DeviceClass
      metadata:
        name: gpu.example.com
      spec:
        selectors:
          - cel:
              expression: device.driver == "gpu.example.com"

  - rule: api/dra-v1alpha3
    api: resource.k8s.io/v1alpha3
    kinds: [ResourceClaim]
    to: resource.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.33/resource/v1alpha3/types.go
    rewrite:
      - refuse: spec.controller
        why: Allocation by a control-plane controller is gone; the driver must publish ResourceSlices.
    example: |
      apiVersion: resource.k8s.io/v1alpha3
      kind: ResourceClaim
      metadata:
        name: gpu
      spec:
        devices:
          requests:
            - name: gpu
              deviceClassName: gpu.example.com

  - rule: api/dra-v1alpha3
    api: resource.k8s.io/v1alpha3
    kinds: [ResourceClaimTemplate]
    to: resource.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.33/resource/v1alpha3/types.go
    rewrite:
      - refuse: spec.spec.controller
        why: Allocation by a control-plane controller is gone; the driver must publish ResourceSlices.
    example: |
      apiVersion: resource.k8s.io/v1alpha3
      kind: ResourceClaimTemplate
      metadata:
        name: gpu
      spec:
        spec:
          devices:
            requests:
              - name: gpu
                deviceClassName: gpu.example.com

  - rule: api/dra-v1alpha3
    api: resource.k8s.io/v1alpha3
    kinds: [ResourceSlice]
    to: resource.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.33/resource/v1alpha3/types.go
    rewrite:
      - refuse: spec.devices[].basic.capacity
        why: Each quantity must move under a key named value.
    example: |
      apiVersion: resource.k8s.io/v1alpha3
      kind: ResourceSlice
      metadata:
        name: node-1-gpus
      spec:
        driver: gpu.example.com
        nodeName: node-1
        pool:
          name: node-1
          generation: 1
          resourceSliceCount: 1
        devices:
          - name: gpu-0
            basic:
              attributes:
                model:
                  string: small

  - rule: api/validating-policy-v1beta1
    api: admissionregistration.k8s.io/v1beta1
    kinds: [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding]
    deprecated: "1.31"
    to: admissionregistration.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.33/admissionregistration/v1beta1/types.go

superseded:
  - rule: config/authentication-v1beta1
    api: apiserver.config.k8s.io/v1beta1
    kinds: [AuthenticationConfiguration]
    to: apiserver.config.k8s.io/v1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1beta1/types.go

  - rule: config/kuberc-v1alpha1
    api: kubectl.config.k8s.io/v1alpha1
    kinds: [Preference]
    to: kubectl.config.k8s.io/v1beta1
    note: kubectl's version decides, not the cluster's.
    source: https://github.com/kubernetes/kubectl/blob/master/pkg/config/v1alpha1/types.go
    rewrite:
      - move: overrides
        to: defaults
      - move: defaults[].flags
        to: defaults[].options
      - move: aliases[].flags
        to: aliases[].options
    example: |
      apiVersion: kubectl.config.k8s.io/v1alpha1
      kind: Preference
      overrides:
        - command: apply
          flags:
            - name: server-side
              default: "true"

  - rule: config/tracing-v1beta1
    api: apiserver.config.k8s.io/v1beta1
    kinds: [TracingConfiguration]
    to: apiserver.config.k8s.io/v1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1beta1/types.go

gates:
  AnonymousAuthConfigurableEndpoints: {stage: ga, default: true, locked: true}
  APIServerTracing: {stage: ga, default: true, locked: true}
  AuthorizeNodeWithSelectors: {stage: ga, default: true, locked: true}
  AuthorizeWithSelectors: {stage: ga, default: true, locked: true}
  ClearingNominatedNodeNameAfterBinding: {stage: alpha, default: false}
  ConsistentListFromCache: {stage: ga, default: true, locked: true}
  ContainerRestartRules: {stage: alpha, default: false}
  DetectCacheInconsistency: {stage: beta, default: true}
  DevicePluginCDIDevices: {stage: removed}
  DisableAllocatorDualWrite: {stage: ga, default: true}
  DRAAdminAccess: {stage: beta, default: true}
  DRAConsumableCapacity: {stage: alpha, default: false}
  DRADeviceBindingConditions: {stage: alpha, default: false}
  DRAExtendedResource: {stage: alpha, default: false}
  DRAPrioritizedList: {stage: beta, default: true}
  DRASchedulerFilterTimeout: {stage: beta, default: true}
  DynamicResourceAllocation: {stage: ga, default: true}
  ElasticIndexedJob: {stage: removed}
  EnvFiles: {stage: alpha, default: false}
  ExternalServiceAccountTokenSigner: {stage: beta, default: true}
  HostnameOverride: {stage: alpha, default: false}
  InPlacePodVerticalScalingExclusiveMemory: {stage: alpha, default: false}
  JobPodReplacementPolicy: {stage: ga, default: true, locked: true}
  KubeletCgroupDriverFromCRI: {stage: ga, default: true, locked: true}
  KubeletPodResourcesDynamicResources: {stage: beta, default: true}
  KubeletPodResourcesGet: {stage: beta, default: true}
  KubeletPodResourcesListUseActivePods: {stage: deprecated, default: true}
  KubeletPSI: {stage: beta, default: true}
  KubeletServiceAccountTokenForCredentialProviders: {stage: beta, default: true}
  KubeletTracing: {stage: ga, default: true, locked: true}
  LegacySidecarContainers: {stage: removed}
  ListFromCacheSnapshot: {stage: beta, default: true}
  MatchLabelKeysInPodTopologySpreadSelectorMerge: {stage: beta, default: true}
  MultiCIDRServiceAllocator: {stage: ga, default: true, locked: true}
  MutableCSINodeAllocatableCount: {stage: beta, default: false}
  MutatingAdmissionPolicy: {stage: beta, default: false, needs-api: admissionregistration.k8s.io/v1beta1}
  NodeSwap: {stage: ga, default: true, locked: true}
  NominatedNodeNameForExpectation: {stage: alpha, default: false}
  OrderedNamespaceDeletion: {stage: ga, default: true, locked: true}
  PodCertificateRequest: {stage: alpha, default: false}
  PodDisruptionConditions: {stage: removed}
  PodLevelResources: {stage: beta, default: true}
  PodLifecycleSleepAction: {stage: ga, default: true, locked: true}
  PodLifecycleSleepActionAllowZero: {stage: ga, default: true, locked: true}
  PodObservedGenerationTracking: {stage: beta, default: true}
  PreferSameTrafficDistribution: {stage: beta, default: true}
  PreventStaticPodAPIReferences: {stage: beta, default: true}
  ProbeHostPodSecurityStandards: {stage: ga, default: true, locked: true}
  RecoverVolumeExpansionFailure: {stage: ga, default: true, locked: true}
  RelaxedDNSSearchValidation: {stage: ga, default: true, locked: true}
  RelaxedEnvironmentVariableValidation: {stage: ga, default: true, locked: true}
  RelaxedServiceNameValidation: {stage: alpha, default: false}
  ResilientWatchCacheInitialization: {stage: ga, default: true, locked: true}
  SchedulerAsyncAPICalls: {stage: beta, default: false}
  SchedulerQueueingHints: {stage: ga, default: true, locked: true}
  SeparateTaintEvictionController: {stage: ga, default: true, locked: true}
  SizeBasedListCostEstimate: {stage: beta, default: true}
  StatefulSetSemanticRevisionComparison: {stage: beta, default: true}
  StatefulSetStartOrdinal: {stage: removed}
  StreamingCollectionEncodingToJSON: {stage: ga, default: true, locked: true}
  StreamingCollectionEncodingToProtobuf: {stage: ga, default: true, locked: true}
  StructuredAuthenticationConfiguration: {stage: ga, default: true, locked: true}
  StructuredAuthenticationConfigurationEgressSelector: {stage: beta, default: true}
  TokenRequestServiceAccountUIDValidation: {stage: beta, default: true}
  VolumeAttributesClass: {stage: ga, default: true}
  WatchList: {stage: beta, default: true}
  WindowsGracefulNodeShutdown: {stage: beta, default: true}
  WinDSR: {stage: ga, default: true, locked: true}
  WinOverlay: {stage: ga, default: true, locked: true}

kubeadm-gates:
  NodeLocalCRISocket: {stage: beta, default: true}
  WaitForAllControlPlaneComponents: {stage: ga, default: true, locked: true}

flags:
  - names: [cloud-config]
    components: [kubelet]
    harmless: ["*"]
    harmless-from: "1.31"
    beside: {flag: cloud-provider, except: [external, ""]}
  - names: [register-schedulable]
    components: [kubelet]
    boolean: true
    harmless: ["true"]
    note: To keep Pods off a new node, register it with a NoSchedule taint through registerWithTaints.

metrics:
  - name: scheduler_scheduler_cache_size
    note: Use scheduler_cache_size.

fields:
  - rule: field/streaming-idle-timeout
    kinds: [KubeletConfiguration]
    path: streamingConnectionIdleTimeout
    effect: deprecated
    message: "`streamingConnectionIdleTimeout` is deprecated since 1.34; set the timeout in the container runtime."
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      streamingConnectionIdleTimeout: 5m
  - rule: field/kubeconfig-preferences
    kinds: [Config]
    path: preferences
    effect: deprecated
    message: a kubeconfig's `preferences` are deprecated since 1.34; kuberc takes their place.
    example: |
      apiVersion: v1
      kind: Config
      preferences:
        colors: true
  - rule: field/admin-access-label
    kinds: [Namespace]
    path: metadata.labels["resource.k8s.io/admin-access"]
    effect: breaks
    message: from 1.34 the label that allows admin access to devices is `resource.kubernetes.io/admin-access`.
    rewrite-from: "1.34"
    rewrite:
      - move: metadata.labels["resource.k8s.io/admin-access"]
        to: metadata.labels["resource.kubernetes.io/admin-access"]
    example: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: gpu-admin
        labels:
          resource.k8s.io/admin-access: "true"

unregistered: [networking.k8s.io/v1alpha1]
