product: kubernetes
release: "1.35"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.35/release-notes/release-notes-draft.md

introduced:
  certificates.k8s.io/v1beta1: [PodCertificateRequest]
  scheduling.k8s.io/v1alpha1: [Workload]
  storagemigration.k8s.io/v1beta1: [StorageVersionMigration]

removed:
  - rule: api/podcertificaterequest-v1alpha1
    api: certificates.k8s.io/v1alpha1
    kinds: [PodCertificateRequest]
    to: certificates.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.34/certificates/v1alpha1/types.go

  - rule: api/storageversionmigration-v1alpha1
    api: storagemigration.k8s.io/v1alpha1
    kinds: [StorageVersionMigration]
    deprecated: "1.33"
    to: storagemigration.k8s.io/v1beta1
    note: Delete the stored v1alpha1 objects before the upgrade.
    source: https://github.com/kubernetes/api/blob/release-1.34/storagemigration/v1alpha1/types.go
    rewrite:
      - refuse: spec.continueToken
        why: The new version does not record how far a migration got; start a new one.
      - refuse: status.conditions
        why: The conditions have another shape in the new version; drop the status.
      - remove: spec.resource.version
    example: |
      apiVersion: storagemigration.k8s.io/v1alpha1
      kind: StorageVersionMigration
      metadata:
        name: deployments
      spec:
        resource:
          group: apps
          version: v1
          resource: deployments

  - rule: api/volumeattributesclass-v1alpha1
    api: storage.k8s.io/v1alpha1
    kinds: [VolumeAttributesClass]
    deprecated: "1.32"
    to: storage.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/release-1.34/storage/v1alpha1/types.go

deprecated:
  - rule: api/dra-v1beta1
    api: resource.k8s.io/v1beta1
    kinds: [DeviceClass]
    to: resource.k8s.io/v1beta2
    source: https://github.com/kubernetes/api/blob/master/resource/v1beta1/types.go

  - rule: api/dra-v1beta1
    api: resource.k8s.io/v1beta1
    kinds: [ResourceClaim, ResourceClaimTemplate]
    to: resource.k8s.io/v1beta2
    source: https://github.com/kubernetes/api/blob/master/resource/v1beta1/types.go
    rewrite:
      - call: dra-requests
    example: |
      apiVersion: resource.k8s.io/v1beta1
      kind: ResourceClaim
      metadata:
        name: gpu
      spec:
        devices:
          requests:
            - name: gpu
              deviceClassName: gpu.example.com

  - rule: api/dra-v1beta1
    api: resource.k8s.io/v1beta1
    kinds: [ResourceSlice]
    to: resource.k8s.io/v1beta2
    source: https://github.com/kubernetes/api/blob/master/resource/v1beta1/types.go
    rewrite:
      - refuse: spec.allNodes
        values: ["false"]
        why: The new version takes only true here; delete the field.
      - refuse: spec.nodeName
        values: [""]
        why: The new version takes no empty name; delete the field.
      - move: spec.devices[].basic.attributes
        to: spec.devices[].attributes
      - move: spec.devices[].basic.capacity
        to: spec.devices[].capacity
      - move: spec.devices[].basic.consumesCounters
        to: spec.devices[].consumesCounters
      - move: spec.devices[].basic.nodeName
        to: spec.devices[].nodeName
      - move: spec.devices[].basic.nodeSelector
        to: spec.devices[].nodeSelector
      - move: spec.devices[].basic.allNodes
        to: spec.devices[].allNodes
      - move: spec.devices[].basic.taints
        to: spec.devices[].taints
      - move: spec.devices[].basic.bindsToNode
        to: spec.devices[].bindsToNode
      - move: spec.devices[].basic.bindingConditions
        to: spec.devices[].bindingConditions
      - move: spec.devices[].basic.bindingFailureConditions
        to: spec.devices[].bindingFailureConditions
      - move: spec.devices[].basic.allowMultipleAllocations
        to: spec.devices[].allowMultipleAllocations
      - move: spec.devices[].basic.nodeAllocatableResourceMappings
        to: spec.devices[].nodeAllocatableResourceMappings
      - move: spec.devices[].basic.nodeAllocatableResources
        to: spec.devices[].nodeAllocatableResources
      - remove: spec.devices[].basic
    example: |
      apiVersion: resource.k8s.io/v1beta1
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

  - rule: api/leasecandidate-v1alpha2
    api: coordination.k8s.io/v1alpha2
    kinds: [LeaseCandidate]
    to: coordination.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/master/coordination/v1alpha2/types.go

  - rule: api/mutating-policy-v1alpha1
    api: admissionregistration.k8s.io/v1alpha1
    kinds: [MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
    to: admissionregistration.k8s.io/v1beta1
    source: https://github.com/kubernetes/api/blob/master/admissionregistration/v1alpha1/types.go

gates:
  AggregatedDiscoveryRemoveBetaType: {stage: deprecated, default: true, locked: true}
  AllowOverwriteTerminationGracePeriodSeconds: {stage: deprecated, default: false, locked: true}
  AllowServiceLBStatusOnNonLB: {stage: removed}
  AuthorizePodWebsocketUpgradeCreatePermission: {stage: beta, default: true}
  ChangeContainerStatusOnKubeletRestart: {stage: deprecated, default: false}
  ClearingNominatedNodeNameAfterBinding: {stage: beta, default: true}
  CloudControllerManagerWatchBasedRoutesReconciliation: {stage: alpha, default: false}
  ClusterTrustBundleProjection: {stage: beta, default: false, needs: [ClusterTrustBundle]}
  ComponentSLIs: {stage: removed}
  ConstrainedImpersonation: {stage: alpha, default: false}
  ContainerRestartRules: {stage: beta, default: true}
  CRDObservedGenerationTracking: {stage: beta, default: false}
  CronJobsScheduledAnnotation: {stage: removed}
  CSIServiceAccountTokenSecrets: {stage: beta, default: true}
  DeclarativeValidationTakeover: {stage: beta, default: false, needs: [DeclarativeValidation]}
  DeploymentReplicaSetTerminatingReplicas: {stage: beta, default: true}
  DisableAllocatorDualWrite: {stage: ga, default: true, locked: true}
  DRADeviceBindingConditions: {stage: alpha, default: false, needs: [DRAResourceClaimDeviceStatus]}
  DRADeviceTaintRules: {stage: alpha, default: false, needs: [DRADeviceTaints]}
  DynamicResourceAllocation: {stage: ga, default: true, locked: true}
  EnvFiles: {stage: beta, default: true}
  ExecProbeTimeout: {stage: ga, default: true, locked: true}
  GangScheduling: {stage: alpha, default: false, needs: [GenericWorkload]}
  GenericWorkload: {stage: alpha, default: false}
  GracefulNodeShutdownBasedOnPodPriority: {stage: beta, default: true, needs: [GracefulNodeShutdown]}
  HostnameOverride: {stage: beta, default: true}
  HPAConfigurableTolerance: {stage: beta, default: true}
  ImageMaximumGCAge: {stage: ga, default: true, locked: true}
  ImageVolume: {stage: beta, default: true}
  InformerResourceVersion: {stage: ga, default: true}
  InOrderInformersBatchProcess: {stage: beta, default: true}
  InPlacePodLevelResourcesVerticalScaling:
    stage: alpha
    default: false
    needs: [PodLevelResources, NodeDeclaredFeatures]
  InPlacePodVerticalScaling: {stage: ga, default: true, locked: true}
  JobManagedBy: {stage: ga, default: true, locked: true}
  KubeletCrashLoopBackOffMax: {stage: beta, default: true}
  KubeletEnsureSecretPulledImages: {stage: beta, default: true}
  LoadBalancerIPMode: {stage: removed}
  MatchLabelKeysInPodTopologySpreadSelectorMerge:
    stage: beta
    default: true
    needs: [MatchLabelKeysInPodTopologySpread]
  MaxUnavailableStatefulSet: {stage: beta, default: false}
  MutableCSINodeAllocatableCount: {stage: beta, default: true}
  MutablePodResourcesForSuspendedJobs: {stage: alpha, default: false}
  MutablePVNodeAffinity: {stage: alpha, default: false}
  MutableSchedulingDirectivesForSuspendedJobs: {stage: alpha, default: false}
  NodeDeclaredFeatures: {stage: alpha, default: false}
  NominatedNodeNameForExpectation: {stage: beta, default: true}
  OpportunisticBatching: {stage: beta, default: true}
  PodCertificateRequest: {stage: beta, default: false}
  PodIndexLabel: {stage: removed}
  PodObservedGenerationTracking: {stage: ga, default: true, locked: true}
  PodTopologyLabelsAdmission: {stage: beta, default: true}
  PreferSameTrafficDistribution: {stage: ga, default: true, locked: true}
  ProbeHostPodSecurityStandards: {stage: removed}
  ProcMountType: {stage: beta, default: true, needs: [UserNamespacesSupport]}
  RestartAllContainersOnContainerExits:
    stage: alpha
    default: false
    needs: [ContainerRestartRules, NodeDeclaredFeatures]
  SizeMemoryBackedVolumes: {stage: removed}
  StatefulSetAutoDeletePVC: {stage: removed}
  StorageVersionAPI: {stage: alpha, default: false, needs: [APIServerIdentity]}
  StorageVersionMigrator: {stage: beta, default: false}
  StrictCostEnforcementForVAP: {stage: removed}
  StrictCostEnforcementForWebhooks: {stage: removed}
  StructuredAuthenticationConfigurationJWKSMetrics: {stage: beta, default: true}
  SupplementalGroupsPolicy: {stage: ga, default: true, locked: true}
  SystemdWatchdog: {stage: ga, default: true, locked: true}
  TaintTolerationComparisonOperators: {stage: alpha, default: false}
  UnknownVersionInteroperabilityProxy: {stage: alpha, default: false, needs: [APIServerIdentity]}
  UserNamespacesHostNetworkSupport: {stage: alpha, default: false, needs: [UserNamespacesSupport]}
  UserNamespacesPodSecurityStandards:
    stage: removed
    on-from: "1.35"
    note: Pod Security admission now always relaxes its rules for a Pod in a user namespace.
  VolumeLimitScaling: {stage: alpha, default: false}
  WatchListClient: {stage: beta, default: true}
  WindowsGracefulNodeShutdown: {stage: beta, default: true, needs: [GracefulNodeShutdown]}

kubeadm-gates:
  ControlPlaneKubeletLocalMode: {stage: ga, default: true, locked: true}
  WaitForAllControlPlaneComponents: {stage: removed}

flags:
  - names: [pod-infra-container-image]
    components: [kubelet]
    harmless:
      - registry.k8s.io/pause:*
      - k8s.gcr.io/pause:*
      - k8s.gcr.io/pause-amd64:*
      - gcr.io/google_containers/pause-amd64:*
    harmless-from: "1.29"
    note: >-
      Name the pause image in the container runtime's configuration, which also keeps it from being garbage collected.

fields:
  - rule: field/prefer-close
    kinds: [Service]
    path: spec.trafficDistribution
    values: [PreferClose]
    effect: deprecated
    message: "`PreferClose` is deprecated since 1.35; `PreferSameZone` means the same."
    rewrite-from: "1.34"
    rewrite:
      - replace: spec.trafficDistribution
        values: {PreferClose: PreferSameZone}
    example: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
      spec:
        trafficDistribution: PreferClose
  - rule: field/proxy-ipvs
    kinds: [KubeProxyConfiguration]
    path: mode
    values: [ipvs]
    effect: deprecated
    message: kube-proxy's ipvs mode is deprecated since 1.35; plan a move to nftables.
    example: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: ipvs
  - rule: field/cgroup-v1
    kinds: [KubeletConfiguration]
    path: failCgroupV1
    values: ["false"]
    effect: deprecated
    message: this lets the kubelet run on cgroup v1, which is deprecated since 1.35; move the nodes to cgroup v2.
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      failCgroupV1: false

unregistered: [storagemigration.k8s.io/v1alpha1]

notes:
  - The kubelet refuses to start on a cgroup v1 node unless failCgroupV1 is false.
