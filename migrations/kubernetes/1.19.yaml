product: kubernetes
release: "1.19"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.19/release-notes-draft.md

introduced:
  certificates.k8s.io/v1: [CertificateSigningRequest]
  events.k8s.io/v1: [Event]
  kubescheduler.config.k8s.io/v1beta1: [KubeSchedulerConfiguration]
  networking.k8s.io/v1: [Ingress, IngressClass]
  storage.k8s.io/v1alpha1: [CSIStorageCapacity]

removed:
  - rule: api/auditsink-v1alpha1
    api: auditregistration.k8s.io/v1alpha1
    kinds: [AuditSink]
    note: No API replaces it; give kube-apiserver a webhook backend with --audit-webhook-config-file.
    source: https://github.com/kubernetes/api/blob/release-1.18/auditregistration/v1alpha1/types.go

  - rule: config/scheduler-v1alpha1
    api: kubescheduler.config.k8s.io/v1alpha1
    kinds: [KubeSchedulerConfiguration]
    to: kubescheduler.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.18/config/v1alpha1/types.go
    rewrite:
      - refuse: algorithmSource.policy
        why: A scheduler Policy must be rewritten as a profile with plugins.
      - refuse: algorithmSource.provider
        values: [ClusterAutoscalerProvider]
        why: Write a profile that scores nodes by most allocated resources instead.
      - remove: algorithmSource
      - refuse: plugins
        why: Plugins now belong to a profile, and their names and extension points changed.
      - refuse: pluginConfig
        why: Plugin arguments now belong to a profile, and their fields changed.
      - refuse: hardPodAffinitySymmetricWeight
        why: >-
          It is now hardPodAffinityWeight, an argument of the InterPodAffinity plugin in a profile's pluginConfig; the
          default is still 1.
      - refuse: disablePreemption
        values: ["true"]
        why: Disable the DefaultPreemption plugin under postFilter in each profile instead.
      - remove: disablePreemption
      - refuse: bindTimeoutSeconds
        why: >-
          It is now an argument of the VolumeBinding plugin, in each profile's pluginConfig; the default is still 600.
      - remove: failureDomains
      - move: leaderElection.lockObjectName
        to: leaderElection.resourceName
      - move: leaderElection.lockObjectNamespace
        to: leaderElection.resourceNamespace
      # These two steps make one profile. still-valid keeps the move from ever running without the wrap.
      - move: schedulerName
        to: profiles.schedulerName
        still-valid: true
      - wrap-in-list: profiles
    example: |
      apiVersion: kubescheduler.config.k8s.io/v1alpha1
      kind: KubeSchedulerConfiguration
      schedulerName: batch-scheduler
      algorithmSource:
        provider: DefaultProvider
      leaderElection:
        leaderElect: true
        lockObjectName: batch-scheduler

  - rule: config/scheduler-v1alpha2
    api: kubescheduler.config.k8s.io/v1alpha2
    kinds: [KubeSchedulerConfiguration]
    to: kubescheduler.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.18/config/v1alpha2/types.go
    rewrite:
      - refuse: disablePreemption
        values: ["true"]
        why: Disable the DefaultPreemption plugin under postFilter in each profile instead.
      - remove: disablePreemption
      - refuse: bindTimeoutSeconds
        why: >-
          It is now an argument of the VolumeBinding plugin, in each profile's pluginConfig; the default is still 600.
      - refuse: profiles[].plugins.unreserve
        why: The unreserve extension point became part of reserve.
      - refuse: profiles[].plugins.*.enabled[].name
        values: [NodeResourceLimits]
        why: The NodeResourceLimits plugin is gone.
      - review: profiles[].pluginConfig
        why: Plugin arguments are now typed and read strictly; check the name and case of each.
      - refuse: extenders[].httpTimeout
        why: It was a number of nanoseconds and is now a duration such as 30s.
      - move: extenders[].enableHttps
        to: extenders[].enableHTTPS
      - replace: profiles[].plugins.*.enabled[].name
        values: {DefaultPodTopologySpread: SelectorSpread}
      - replace: profiles[].plugins.*.disabled[].name
        values: {DefaultPodTopologySpread: SelectorSpread}
    example: |
      apiVersion: kubescheduler.config.k8s.io/v1alpha2
      kind: KubeSchedulerConfiguration
      disablePreemption: false
      profiles:
        - schedulerName: default-scheduler

gates:
  CSIMigrationAzureDisk: {stage: beta, default: false}
  CSIMigrationvSphere: {stage: beta, default: false}
  CSIMigrationvSphereComplete: {stage: beta, default: false}
  CSIStorageCapacity: {stage: alpha, default: false}
  CSIVolumeFSGroupPolicy: {stage: alpha, default: false}
  DefaultIngressClass: {stage: ga, default: true, locked: true}
  DefaultPodTopologySpread: {stage: alpha, default: false}
  DisableAcceleratorUsageMetrics: {stage: alpha, default: false}
  DryRun: {stage: ga, default: true}
  DynamicAuditing: {stage: removed}
  EndpointSliceProxying: {stage: beta, default: true}
  EvenPodsSpread: {stage: ga, default: true, locked: true}
  ExternalPolicyForExternalIP: {stage: ga, default: true}
  GenericEphemeralVolume: {stage: alpha, default: false}
  HugePageStorageMediumSize: {stage: beta, default: true}
  ImmutableEphemeralVolumes: {stage: beta, default: true}
  LegacyNodeRoleBehavior: {stage: beta, default: true}
  NodeDisruptionExclusion: {stage: beta, default: true}
  NonPreemptingPriority: {stage: beta, default: true}
  PodShareProcessNamespace: {stage: removed}
  ResourceLimitsPriorityFunction: {stage: removed}
  RotateKubeletClientCertificate: {stage: ga, default: true, locked: true}
  SCTPSupport: {stage: beta, default: true}
  SelectorIndex: {stage: beta, default: true}
  ServiceAppProtocol: {stage: beta, default: true}
  ServiceNodeExclusion: {stage: beta, default: true}
  SetHostnameAsFQDN: {stage: alpha, default: false}
  VolumeSubpathEnvExpansion: {stage: removed}
  WarningHeaders: {stage: beta, default: true}
  WindowsEndpointSliceProxying: {stage: alpha, default: false}

flags:
  - names: [audit-dynamic-configuration]
    components: [kube-apiserver]
    boolean: true
    harmless: ["false"]
    note: AuditSink objects are gone; send events with --audit-webhook-config-file.
  - names: [basic-auth-file]
    components: [kube-apiserver]
    harmless: [""]
    note: >-
      Static passwords no longer log anyone in; move those users to certificates, OIDC or --token-auth-file, which reads
      another format.
  - names: [bootstrap-checkpoint-path]
    components: [kubelet]
    harmless: [""]
    note: Pods are no longer restored from checkpoints; run what must start without an API server as static Pods.
  - names: [experimental-dockershim]
    components: [kubelet]
    boolean: true
    harmless: ["false"]
    note: The kubelet can no longer run as a dockershim alone.

metrics:
  - {name: kubelet_running_pod_count, rename: kubelet_running_pods}
  - {name: kubelet_running_container_count, rename: kubelet_running_containers}
  - {name: scheduler_total_preemption_attempts, rename: scheduler_preemption_attempts_total}
  - {name: aggregator_unavailable_apiservice_count, rename: aggregator_unavailable_apiservice_total}

unregistered: [auditregistration.k8s.io/v1alpha1]
