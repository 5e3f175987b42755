product: kubernetes
release: "1.26"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.26/release-notes/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1alpha1: [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding]
  authentication.k8s.io/v1alpha1: [SelfSubjectReview]
  credentialprovider.kubelet.k8s.io/v1: [CredentialProviderRequest, CredentialProviderResponse]
  flowcontrol.apiserver.k8s.io/v1beta3: [FlowSchema, PriorityLevelConfiguration]
  kubelet.config.k8s.io/v1: [CredentialProviderConfig]
  resource.k8s.io/v1alpha1: [PodScheduling, ResourceClaim, ResourceClaimTemplate, ResourceClass]

removed:
  - rule: api/flowcontrol-v1beta1
    api: flowcontrol.apiserver.k8s.io/v1beta1
    kinds: [FlowSchema, PriorityLevelConfiguration]
    deprecated: "1.23"
    to: flowcontrol.apiserver.k8s.io/v1beta2
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/hpa-v2beta2
    api: autoscaling/v2beta2
    kinds: [HorizontalPodAutoscaler]
    deprecated: "1.23"
    to: autoscaling/v2
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: hpa-strays

superseded:
  - rule: config/credential-provider-exchange-v1beta1
    api: credentialprovider.kubelet.k8s.io/v1beta1
    kinds: [CredentialProviderRequest, CredentialProviderResponse]
    to: credentialprovider.kubelet.k8s.io/v1
    unsafe: >-
      The plugin binary must speak the new version, and the provider's apiVersion in the CredentialProviderConfig must
      name it.
    source: https://github.com/kubernetes/kubelet/blob/master/pkg/apis/credentialprovider/v1beta1/types.go

  - rule: config/credential-provider-v1beta1
    api: kubelet.config.k8s.io/v1beta1
    kinds: [CredentialProviderConfig]
    to: kubelet.config.k8s.io/v1
    source: https://github.com/kubernetes/kubelet/blob/master/config/v1beta1/types.go

gates:
  AggregatedDiscoveryEndpoint: {stage: alpha, default: false}
  APISelfSubjectReview: {stage: alpha, default: false}
  APIServerIdentity: {stage: beta, default: true}
  ComponentSLIs: {stage: alpha, default: false}
  ConsistentHTTPGetHandlers: {stage: ga, default: true}
  CPUManager: {stage: ga, default: true, locked: true}
  CrossNamespaceVolumeDataSource: {stage: alpha, default: false}
  CSIMigrationAzureFile: {stage: ga, default: true}
  CSIMigrationOpenStack: {stage: removed}
  CSIMigrationvSphere: {stage: ga, default: true}
  CSRDuration: {stage: removed}
  DefaultPodTopologySpread: {stage: removed}
  DelegateFSGroupToCSIDriver: {stage: ga, default: true, locked: true}
  DevicePlugins: {stage: ga, default: true, locked: true}
  DryRun: {stage: ga, default: true, locked: true}
  DynamicKubeletConfig: {stage: removed}
  DynamicResourceAllocation: {stage: alpha, default: false}
  EndpointSliceTerminatingCondition: {stage: ga, default: true, locked: true}
  EventedPLEG: {stage: alpha, default: false}
  ExpandedDNSConfig: {stage: beta, default: true}
  IndexedJob: {stage: removed}
  JobPodFailurePolicy: {stage: beta, default: true}
  JobTrackingWithFinalizers: {stage: ga, default: true, locked: true}
  KubeletCredentialProviders: {stage: ga, default: true, locked: true}
  LegacyServiceAccountTokenNoAutoGeneration: {stage: ga, default: true}
  LegacyServiceAccountTokenTracking: {stage: alpha, default: false}
  MinimizeIPTablesRestore: {stage: alpha, default: false}
  MixedProtocolLBService: {stage: ga, default: true, locked: true}
  NodeInclusionPolicyInPodTopologySpread: {stage: beta, default: true}
  NodeOutOfServiceVolumeDetach: {stage: beta, default: true}
  NonPreemptingPriority: {stage: removed}
  PDBUnhealthyPodEvictionPolicy: {stage: alpha, default: false}
  PodAffinityNamespaceSelector: {stage: removed}
  PodDisruptionConditions: {stage: beta, default: true}
  PodOverhead: {stage: removed}
  PodSchedulingReadiness: {stage: alpha, default: false}
  PreferNominatedNode: {stage: removed}
  ProxyTerminatingEndpoints: {stage: beta, default: true}
  RetroactiveDefaultStorageClass: {stage: beta, default: true}
  ServerSideApply: {stage: ga, default: true, locked: true}
  ServiceInternalTrafficPolicy: {stage: ga, default: true, locked: true}
  ServiceIPStaticSubrange: {stage: ga, default: true, locked: true}
  ServiceLBNodePortControl: {stage: removed}
  ServiceLoadBalancerClass: {stage: removed}
  StatefulSetStartOrdinal: {stage: alpha, default: false}
  SuspendJob: {stage: removed}
  TopologyManagerPolicyAlphaOptions: {stage: alpha, default: false}
  TopologyManagerPolicyBetaOptions: {stage: beta, default: false}
  TopologyManagerPolicyOptions: {stage: alpha, default: false}
  ValidatingAdmissionPolicy: {stage: alpha, default: false}
  WindowsHostNetwork: {stage: alpha, default: true}
  WindowsHostProcessContainers: {stage: ga, default: true, locked: true}

kubeadm-gates:
  UnversionedKubeletConfigMap: {stage: removed}

flags:
  - names: [add-dir-header, skip-headers]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    boolean: true
    harmless: ["false"]
    note: Log lines always have the standard header; check whatever parses them.
  - names: [alsologtostderr, one-output, skip-log-headers]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    boolean: true
    harmless: ["*"]
    harmless-from: "1.26"
    beside: {flag: logtostderr, except: ["true"]}
  - names: [identity-lease-duration-seconds]
    components: [kube-apiserver]
    harmless: ["3600"]
    note: The duration of the API server's identity lease can no longer be set.
  - names: [identity-lease-renew-interval-seconds]
    components: [kube-apiserver]
    harmless: ["10"]
    note: How often the API server renews its identity lease can no longer be set.
  - names: [log-backtrace-at]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    harmless: [":0", ""]
    note: A log line can no longer trigger a stack trace.
  - names: [log-dir, log-file]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    harmless: [""]
    note: >-
      Logs go only to standard error; collect them from there, or wrap the command in kube-log-runner to write a file.
  - names: [log-file-max-size, stderrthreshold]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    harmless: ["*"]
    harmless-from: "1.26"
    beside: {flag: logtostderr, except: ["true"]}
  - names: [logtostderr]
    components: [kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet]
    boolean: true
    harmless: ["true"]
    note: >-
      Logs go only to standard error; collect them from there, or wrap the command in kube-log-runner to write a file.
  - names: [udp-timeout]
    components: [kube-proxy]
    harmless: ["*"]
    harmless-from: "1.26"
    beside: {flag: proxy-mode, except: [iptables, ipvs, nftables, kernelspace, ""]}

metrics:
  - name: etcd_db_total_size_in_bytes
    note: >-
      Use apiserver_storage_db_total_size_in_bytes until 1.28, and apiserver_storage_size_bytes, which has other labels,
      from then on.

fields:
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].glusterfs
    effect: breaks
    message: the glusterfs volume driver was removed in 1.26, so the volume cannot be mounted; use a CSI driver.
    example: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        volumes:
          - name: data
            glusterfs: {endpoints: gluster, path: web}
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.glusterfs
    effect: breaks
    message: the glusterfs volume driver was removed in 1.26, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/glusterfs]
    effect: breaks
    message: the glusterfs volume driver was removed in 1.26, so the volume cannot be mounted; use a CSI driver.
  - rule: field/proxy-userspace
    kinds: [KubeProxyConfiguration]
    path: mode
    values: [userspace]
    effect: breaks
    message: kube-proxy's userspace mode was removed in 1.26; use iptables, or kernelspace on Windows.
    example: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: userspace
