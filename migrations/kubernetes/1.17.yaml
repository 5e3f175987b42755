product: kubernetes
release: "1.17"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.17/release-notes-draft.md

introduced:
  apiserver.config.k8s.io/v1: [AdmissionConfiguration, ResourceQuotaConfiguration, WebhookAdmissionConfiguration]
  discovery.k8s.io/v1beta1: [EndpointSlice]
  kubescheduler.config.k8s.io/v1: [Policy]
  storage.k8s.io/v1: [CSINode]

removed:
  - rule: api/endpointslice-v1alpha1
    api: discovery.k8s.io/v1alpha1
    kinds: [EndpointSlice]
    to: discovery.k8s.io/v1beta1
    manual: >-
      The address type IP, which was also the default, is gone; write one slice with addressType IPv4 and another with
      IPv6, as needed.
    source: https://github.com/kubernetes/api/blob/release-1.16/discovery/v1alpha1/types.go

superseded:
  - rule: config/admission-v1alpha1
    api: apiserver.k8s.io/v1alpha1
    kinds: [AdmissionConfiguration]
    to: apiserver.config.k8s.io/v1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1alpha1/types.go

  - rule: config/resource-quota-v1alpha1
    api: resourcequota.admission.k8s.io/v1alpha1
    kinds: [Configuration]
    to: apiserver.config.k8s.io/v1
    to-kind: ResourceQuotaConfiguration
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/admission/plugin/resourcequota/apis/resourcequota/v1alpha1/types.go

  - rule: config/resource-quota-v1beta1
    api: resourcequota.admission.k8s.io/v1beta1
    kinds: [Configuration]
    to: apiserver.config.k8s.io/v1
    to-kind: ResourceQuotaConfiguration
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/admission/plugin/resourcequota/apis/resourcequota/v1beta1/types.go

gates:
  AllowInsecureBackendProxy: {stage: beta, default: true}
  APIPriorityAndFairness: {stage: alpha, default: false}
  AttachVolumeLimit: {stage: ga, default: true, locked: true}
  CSIMigration: {stage: beta, default: true}
  CSIMigrationAWS: {stage: beta, default: false}
  CSIMigrationAWSComplete: {stage: alpha, default: false}
  CSIMigrationAzureDiskComplete: {stage: alpha, default: false}
  CSIMigrationAzureFileComplete: {stage: alpha, default: false}
  CSIMigrationGCE: {stage: beta, default: false}
  CSIMigrationGCEComplete: {stage: alpha, default: false}
  CSIMigrationOpenStackComplete: {stage: alpha, default: false}
  CSINodeInfo: {stage: ga, default: true, locked: true}
  CustomResourceDefaulting: {stage: ga, default: true, locked: true}
  EnableAggregatedDiscoveryTimeout: {stage: removed}
  EndpointSlice: {stage: beta, default: false}
  GCERegionalPersistentDisk: {stage: removed}
  MountContainers: {stage: removed}
  NodeLease: {stage: ga, default: true, locked: true}
  PersistentLocalVolumes: {stage: removed}
  PodDisruptionBudget: {stage: beta, default: true}
  PodShareProcessNamespace: {stage: ga, default: true, locked: true}
  RequestManagement: {stage: removed, on-from: "1.20", note: APIPriorityAndFairness succeeds it.}
  ResourceQuotaScopeSelectors: {stage: ga, default: true, locked: true}
  ScheduleDaemonSetPods: {stage: ga, default: true, locked: true}
  ServiceLoadBalancerFinalizer: {stage: ga, default: true, locked: true}
  ServiceTopology: {stage: alpha, default: false}
  TaintNodesByCondition: {stage: ga, default: true, locked: true}
  VolumeSnapshotDataSource: {stage: beta, default: true}
  VolumeSubpathEnvExpansion: {stage: ga, default: true, locked: true}
  WatchBookmark: {stage: ga, default: true, locked: true}
  WindowsRunAsUserName: {stage: beta, default: true}

metrics:
  - name: apiserver_request_count
    note: Use apiserver_request_total, and check the labels.
  - name: apiserver_request_latencies*
    note: Use apiserver_request_duration_seconds, which counts seconds, not microseconds.
  - name: etcd_request_latencies_summary*
    note: Use the histogram etcd_request_duration_seconds, which counts seconds, not microseconds.
  - name: scheduler_e2e_scheduling_latency_microseconds*
    note: Use scheduler_e2e_scheduling_duration_seconds, which counts seconds, not microseconds.
  - name: scheduler_scheduling_algorithm_latency_microseconds*
    note: Use scheduler_scheduling_algorithm_duration_seconds, which counts seconds, not microseconds.
  - name: kubeproxy_sync_proxy_rules_latency_microseconds*
    note: Use kubeproxy_sync_proxy_rules_duration_seconds, which counts seconds, not microseconds.
