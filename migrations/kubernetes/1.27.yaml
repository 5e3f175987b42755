product: kubernetes
release: "1.27"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.27/release-notes/release-notes-draft.md

introduced:
  apiserver.config.k8s.io/v1beta1: [TracingConfiguration]
  authentication.k8s.io/v1beta1: [SelfSubjectReview]
  certificates.k8s.io/v1alpha1: [ClusterTrustBundle]
  networking.k8s.io/v1alpha1: [IPAddress]
  resource.k8s.io/v1alpha2: [PodSchedulingContext, ResourceClaim, ResourceClaimTemplate, ResourceClass]

removed:
  - rule: api/csistoragecapacity-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [CSIStorageCapacity]
    deprecated: "1.24"
    to: storage.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/dra-v1alpha1
    api: resource.k8s.io/v1alpha1
    kinds: [PodScheduling]
    to: resource.k8s.io/v1alpha2
    to-kind: PodSchedulingContext
    source: https://github.com/kubernetes/api/blob/release-1.26/resource/v1alpha1/types.go

  - rule: api/dra-v1alpha1
    api: resource.k8s.io/v1alpha1
    kinds: [ResourceClaim]
    to: resource.k8s.io/v1alpha2
    source: https://github.com/kubernetes/api/blob/release-1.26/resource/v1alpha1/types.go
    rewrite:
      - refuse: status.allocation.resourceHandle
        why: The handle became a list that names each driver; drop the status.
    example: |
      apiVersion: resource.k8s.io/v1alpha1
      kind: ResourceClaim
      metadata:
        name: gpu
      spec:
        resourceClassName: gpu.example.com

  - rule: api/dra-v1alpha1
    api: resource.k8s.io/v1alpha1
    kinds: [ResourceClaimTemplate, ResourceClass]
    to: resource.k8s.io/v1alpha2
    source: https://github.com/kubernetes/api/blob/release-1.26/resource/v1alpha1/types.go

  - rule: kubeadm/v1beta2
    api: kubeadm.k8s.io/v1beta2
    kinds: [InitConfiguration, JoinConfiguration]
    deprecated: "1.24"
    to: kubeadm.k8s.io/v1beta3

  - rule: kubeadm/v1beta2
    api: kubeadm.k8s.io/v1beta2
    kinds: [ClusterConfiguration]
    deprecated: "1.24"
    to: kubeadm.k8s.io/v1beta3
    rewrite:
      - refuse: useHyperKubeImage
        values: ["true"]
        why: >-
          No hyperkube image has been built since 1.19; make sure that the separate component images can be pulled, and
          delete the field.
      - remove: useHyperKubeImage
      - refuse: dns.type
        values: [kube-dns]
        why: kubeadm installs only CoreDNS; move to it, or skip the addon/coredns phase and run kube-dns yourself.
      - remove: dns.type
    example: |
      apiVersion: kubeadm.k8s.io/v1beta2
      kind: ClusterConfiguration
      clusterName: lab
      useHyperKubeImage: false
      dns:
        type: CoreDNS
        imageRepository: registry.example.com/coredns

  - rule: kubeadm/v1beta2
    api: kubeadm.k8s.io/v1beta2
    kinds: [ClusterStatus]
    deprecated: "1.24"
    note: >-
      Nothing replaces it: kubeadm reads the API endpoints from annotations on the control-plane Pods. Delete the
      document.

superseded:
  - rule: config/tracing-v1alpha1
    api: apiserver.config.k8s.io/v1alpha1
    kinds: [TracingConfiguration]
    to: apiserver.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1alpha1/types.go

gates:
  AdmissionWebhookMatchConditions: {stage: alpha, default: false}
  AdvancedAuditing: {stage: ga, default: true, locked: true}
  AggregatedDiscoveryEndpoint: {stage: beta, default: true}
  APISelfSubjectReview: {stage: beta, default: true}
  APIServerTracing: {stage: beta, default: true}
  CloudControllerManagerWebhook: {stage: alpha, default: false}
  CloudDualStackNodeIPs: {stage: alpha, default: false}
  ClusterTrustBundle: {stage: alpha, default: false}
  ComponentSLIs: {stage: beta, default: true}
  ControllerManagerLeaderMigration: {stage: removed}
  CronJobTimeZone: {stage: ga, default: true, locked: true}
  CSIInlineVolume: {stage: removed}
  CSIMigration: {stage: removed}
  CSIMigrationAWS: {stage: removed}
  CSIMigrationAzureDisk: {stage: removed}
  CSIMigrationAzureFile: {stage: ga, default: true, locked: true}
  CSIMigrationvSphere: {stage: ga, default: true, locked: true}
  CSINodeExpandSecret: {stage: beta, default: true}
  DaemonSetUpdateSurge: {stage: removed}
  DownwardAPIHugePages: {stage: ga, default: true, locked: true}
  ElasticIndexedJob: {stage: beta, default: true}
  EphemeralContainers: {stage: removed}
  EventedPLEG: {stage: beta, default: false}
  ExpandCSIVolumes: {stage: removed}
  ExpandInUsePersistentVolumes: {stage: removed}
  ExpandPersistentVolumes: {stage: removed}
  GRPCContainerProbe: {stage: ga, default: true, locked: true}
  HPAContainerMetrics: {stage: beta, default: true}
  IdentifyPodOS: {stage: removed}
  InPlacePodVerticalScaling: {stage: alpha, default: false}
  IPTablesOwnershipCleanup: {stage: beta, default: true}
  JobMutableNodeSchedulingDirectives: {stage: ga, default: true, locked: true}
  KMSv2: {stage: beta, default: true}
  KubeletPodResourcesDynamicResources: {stage: alpha, default: false}
  KubeletPodResourcesGet: {stage: alpha, default: false}
  KubeletTracing: {stage: beta, default: true}
  LegacyServiceAccountTokenNoAutoGeneration: {stage: ga, default: true, locked: true}
  LegacyServiceAccountTokenTracking: {stage: beta, default: true}
  LocalStorageCapacityIsolation: {stage: removed}
  MatchLabelKeysInPodTopologySpread: {stage: beta, default: true}
  MinDomainsInPodTopologySpread: {stage: beta, default: true}
  MinimizeIPTablesRestore: {stage: beta, default: true}
  MultiCIDRServiceAllocator: {stage: alpha, default: false}
  NetworkPolicyEndPort: {stage: removed}
  NewVolumeManagerReconstruction: {stage: beta, default: false}
  NodeLogQuery: {stage: alpha, default: false}
  OpenAPIV3: {stage: ga, default: true, locked: true}
  PDBUnhealthyPodEvictionPolicy: {stage: beta, default: true}
  PodSchedulingReadiness: {stage: beta, default: true}
  ReadWriteOncePod: {stage: beta, default: true}
  SeccompDefault: {stage: ga, default: true, locked: true}
  SecurityContextDeny: {stage: alpha, default: false}
  SELinuxMountReadWriteOncePod: {stage: beta, default: false}
  ServerSideFieldValidation: {stage: ga, default: true, locked: true}
  ServiceNodePortStaticSubrange: {stage: alpha, default: false}
  StableLoadBalancerNodeSet: {stage: beta, default: true}
  StatefulSetAutoDeletePVC: {stage: beta, default: true}
  StatefulSetMinReadySeconds: {stage: removed}
  StatefulSetStartOrdinal: {stage: beta, default: true}
  TopologyManager: {stage: ga, default: true, locked: true}
  WatchFromStorageWithoutResourceVersion: {stage: beta, default: false}
  WatchList: {stage: alpha, default: false}

kubeadm-gates:
  EtcdLearnerMode: {stage: alpha, default: false}

flags:
  - names: [master-service-namespace]
    components: [kube-apiserver, kubelet]
    harmless: [default]
    note: The kubernetes Service is always the one in the default namespace.
  - names: [enable-taint-manager]
    components: [kube-controller-manager]
    boolean: true
    harmless: ["true"]
    note: NoExecute taints always evict Pods; give a toleration to those that must stay.
  - names: [pod-eviction-timeout]
    components: [kube-controller-manager]
    harmless: ["*"]
    harmless-from: "1.18"
    beside: {flag: enable-taint-manager, except: ["true"]}
    note: How long a Pod stays on a failed node is set by its tolerationSeconds.
  - names: [container-runtime]
    components: [kubelet]
    harmless: [remote]
    harmless-from: "1.24"
    note: >-
      The kubelet speaks only CRI; point --container-runtime-endpoint at a runtime such as containerd or cri-dockerd.

metrics:
  - name: node_collector_evictions_number
    note: Use node_collector_evictions_total.
  - name: scheduler_e2e_scheduling_duration_seconds*
    note: Use scheduler_scheduling_attempt_duration_seconds.

unregistered: [resource.k8s.io/v1alpha1]
