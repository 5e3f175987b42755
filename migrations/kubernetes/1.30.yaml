product: kubernetes
release: "1.30"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.30/release-notes/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1: [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding]
  apiserver.config.k8s.io/v1beta1: [AuthenticationConfiguration, AuthorizationConfiguration]
  resource.k8s.io/v1alpha2: [ResourceClaimParameters, ResourceClassParameters, ResourceSlice]
  storagemigration.k8s.io/v1alpha1: [StorageVersionMigration]

superseded:
  - rule: config/authentication-v1alpha1
    api: apiserver.config.k8s.io/v1alpha1
    kinds: [AuthenticationConfiguration]
    to: apiserver.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1alpha1/types.go

  - rule: config/authorization-v1alpha1
    api: apiserver.config.k8s.io/v1alpha1
    kinds: [AuthorizationConfiguration]
    to: apiserver.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/v1alpha1/types.go

gates:
  AdmissionWebhookMatchConditions: {stage: ga, default: true, locked: true}
  AggregatedDiscoveryEndpoint: {stage: ga, default: true, locked: true}
  APISelfSubjectReview: {stage: removed}
  APIServingWithRoutine: {stage: alpha, default: false}
  AppArmorFields: {stage: beta, default: true}
  CloudDualStackNodeIPs: {stage: ga, default: true, locked: true}
  ConsistentHTTPGetHandlers: {stage: ga, default: true, locked: true}
  ContainerCheckpoint: {stage: beta, default: true}
  ContextualLogging: {stage: beta, default: true}
  CRDValidationRatcheting: {stage: beta, default: true}
  CSIMigrationAzureFile: {stage: removed}
  CustomResourceFieldSelectors: {stage: alpha, default: false}
  ExpandedDNSConfig: {stage: removed}
  ExperimentalHostUserNamespaceDefaulting: {stage: removed}
  HPAContainerMetrics: {stage: ga, default: true, locked: true}
  ImageMaximumGCAge: {stage: beta, default: true}
  InformerResourceVersion: {stage: alpha, default: false}
  IPTablesOwnershipCleanup: {stage: removed}
  JobManagedBy: {stage: alpha, default: false}
  JobSuccessPolicy: {stage: alpha, default: false}
  KubeletPodResources: {stage: removed}
  KubeletPodResourcesGetAllocatable: {stage: removed}
  KubeProxyDrainingTerminatingNodes: {stage: beta, default: true}
  LegacyServiceAccountTokenCleanUp: {stage: ga, default: true, locked: true}
  LegacyServiceAccountTokenTracking: {stage: removed}
  LoadBalancerIPMode: {stage: beta, default: true}
  MinDomainsInPodTopologySpread: {stage: ga, default: true, locked: true}
  MinimizeIPTablesRestore: {stage: removed}
  MutatingAdmissionPolicy: {stage: alpha, default: false}
  NewVolumeManagerReconstruction: {stage: ga, default: true, locked: true}
  NodeLogQuery: {stage: beta, default: false}
  NodeSwap: {stage: beta, default: true}
  PodHostIPs: {stage: ga, default: true, locked: true}
  PodLifecycleSleepAction: {stage: beta, default: true}
  PodSchedulingReadiness: {stage: ga, default: true, locked: true}
  PortForwardWebsockets: {stage: alpha, default: false}
  ProxyTerminatingEndpoints: {stage: removed}
  RecursiveReadOnlyMounts: {stage: alpha, default: false}
  RelaxedEnvironmentVariableValidation: {stage: alpha, default: false}
  RemoveSelfLink: {stage: removed}
  RetryGenerateName: {stage: alpha, default: false}
  SecurityContextDeny: {stage: removed}
  SELinuxMount: {stage: alpha, default: false}
  ServiceAccountTokenJTI: {stage: beta, default: true}
  ServiceAccountTokenNodeBindingValidation: {stage: beta, default: true}
  ServiceAccountTokenPodNodeInfo: {stage: beta, default: true}
  ServiceTrafficDistribution: {stage: alpha, default: false}
  StableLoadBalancerNodeSet: {stage: ga, default: true, locked: true}
  StorageNamespaceIndex: {stage: beta, default: true}
  StorageVersionMigrator: {stage: alpha, default: false}
  StrictCostEnforcementForVAP: {stage: beta, default: false}
  StrictCostEnforcementForWebhooks: {stage: beta, default: false}
  StructuredAuthenticationConfiguration: {stage: beta, default: true}
  StructuredAuthorizationConfiguration: {stage: beta, default: true}
  TranslateStreamCloseWebsocketRequests: {stage: beta, default: true}
  UserNamespacesSupport: {stage: beta, default: false}
  ValidatingAdmissionPolicy: {stage: ga, default: true, locked: true}
  WatchListClient: {stage: beta, default: false}
  ZeroLimitedNominalConcurrencyShares: {stage: ga, default: true, locked: true}

kubeadm-gates:
  WaitForAllControlPlaneComponents: {stage: alpha, default: false}

flags:
  - names: [azure-container-registry-config]
    components: [kubelet]
    harmless: [""]
    note: >-
      Pulls from Azure Container Registry need its credential provider; set --image-credential-provider-config and
      --image-credential-provider-bin-dir.

admission-plugins:
  - name: SecurityContextDeny
    note: Pod Security admission replaces it, and enforces nothing until namespaces are labelled.

fields:
  - rule: field/unlimited-swap
    kinds: [KubeletConfiguration]
    path: memorySwap.swapBehavior
    values: [UnlimitedSwap]
    effect: breaks
    message: from 1.30 the kubelet refuses `UnlimitedSwap`; choose `LimitedSwap` or `NoSwap`.
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      memorySwap:
        swapBehavior: UnlimitedSwap
  - rule: field/kubelet-value
    kinds: [KubeletConfiguration]
    path: memorySwap.swapBehavior
    values: [UnlimitedSwap]
    effect: breaks
    message: the kubelet refuses `UnlimitedSwap` from 1.30; choose `LimitedSwap` or `NoSwap`.
    source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/apis/config/validation/validation.go
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      memorySwap: {swapBehavior: UnlimitedSwap}
