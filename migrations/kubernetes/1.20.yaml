product: kubernetes
release: "1.20"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.20/release-notes-draft.md

introduced:
  controllermanager.config.k8s.io/v1alpha1: [LeaderMigrationConfiguration]
  credentialprovider.kubelet.k8s.io/v1alpha1: [CredentialProviderRequest, CredentialProviderResponse]
  flowcontrol.apiserver.k8s.io/v1beta1: [FlowSchema, PriorityLevelConfiguration]
  internal.apiserver.k8s.io/v1alpha1: [StorageVersion]
  kubelet.config.k8s.io/v1alpha1: [CredentialProviderConfig]
  node.k8s.io/v1: [RuntimeClass]

removed:
  - rule: api/podpreset-v1alpha1
    api: settings.k8s.io/v1alpha1
    kinds: [PodPreset]
    note: No API replaces it; put its values in the pod templates, or inject them with a mutating admission webhook.
    source: https://github.com/kubernetes/api/blob/release-1.19/settings/v1alpha1/types.go

gates:
  APIPriorityAndFairness: {stage: beta, default: true}
  APIServerIdentity: {stage: alpha, default: false}
  ConfigurableFSGroupPolicy: {stage: beta, default: true}
  CronJobControllerV2: {stage: alpha, default: false}
  CSIServiceAccountToken: {stage: alpha, default: false}
  CSIVolumeFSGroupPolicy: {stage: beta, default: true}
  DefaultIngressClass: {stage: removed}
  DefaultPodTopologySpread: {stage: beta, default: true}
  DisableAcceleratorUsageMetrics: {stage: beta, default: true}
  DownwardAPIHugePages: {stage: alpha, default: false}
  EfficientWatchResumption: {stage: alpha, default: false}
  EndpointSliceNodeName: {stage: alpha, default: false}
  EndpointSliceTerminatingCondition: {stage: alpha, default: false}
  ExecProbeTimeout: {stage: ga, default: true}
  ExternalPolicyForExternalIP: {stage: ga, default: true, locked: true}
  GracefulNodeShutdown: {stage: alpha, default: false}
  HPAContainerMetrics: {stage: alpha, default: false}
  HyperVContainer: {stage: deprecated, default: false}
  KubeletCredentialProviders: {stage: alpha, default: false}
  MixedProtocolLBService: {stage: alpha, default: false}
  RemoveSelfLink: {stage: beta, default: true}
  RootCAConfigMap: {stage: beta, default: true}
  RuntimeClass: {stage: ga, default: true, locked: true}
  SCTPSupport: {stage: ga, default: true, locked: true}
  SelectorIndex: {stage: ga, default: true, locked: true}
  ServiceAccountIssuerDiscovery: {stage: beta, default: true}
  ServiceAppProtocol: {stage: ga, default: true, locked: true}
  ServiceLBNodePortControl: {stage: alpha, default: false}
  ServiceLoadBalancerFinalizer: {stage: removed}
  SetHostnameAsFQDN: {stage: beta, default: true}
  SizeMemoryBackedVolumes: {stage: alpha, default: false}
  StartupProbe: {stage: ga, default: true, locked: true}
  StorageVersionAPI: {stage: alpha, default: false}
  SupportIPVSProxyMode: {stage: removed}
  SupportNodePidsLimit: {stage: ga, default: true, locked: true}
  SupportPodPidsLimit: {stage: ga, default: true, locked: true}
  TaintBasedEvictions: {stage: removed}
  TokenRequest: {stage: ga, default: true, locked: true}
  TokenRequestProjection: {stage: ga, default: true, locked: true}
  VolumeSnapshotDataSource: {stage: ga, default: true, locked: true}
  WinOverlay: {stage: beta, default: true}

admission-plugins:
  - name: PodPreset
    note: Put the injected values in the pod templates, or use a mutating admission webhook.

fields:
  - rule: field/ip-family
    kinds: [Service]
    path: spec.ipFamily
    effect: breaks
    message: "`ipFamily` is gone since 1.20; `ipFamilies` takes a list."
    rewrite:
      - wrap-in-list: spec.ipFamily
      - move: spec.ipFamily
        to: spec.ipFamilies
    rewrite-from: "1.20"
    unsafe: The old field did nothing without the gate IPv6DualStack, and the new one must name a family that the cluster has.
    example: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ipFamily: IPv4
        ports: [{port: 80}]
  - rule: field/needs-gate
    kinds: [KubeletConfiguration]
    path: cpuCFSQuotaPeriod
    except: [100ms, 0.1s, 100000us, 0s]
    unless-gate: CustomCPUCFSQuotaPeriod
    effect: breaks
    message: >-
      the kubelet does not start with this `cpuCFSQuotaPeriod` while the gate CustomCPUCFSQuotaPeriod is off.
      Switch it on, unless `--feature-gates` does.
    source: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/apis/config/validation/validation.go
    example: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      cpuCFSQuotaPeriod: 5ms
      featureGates: {CustomCPUCFSQuotaPeriod: false}

unregistered: [settings.k8s.io/v1alpha1]

flag-values:
  - names: [master]
    components: [kube-controller-manager, kube-scheduler, kube-proxy]
    values: ["http://*:8080", "http://*:8080/", "127.0.0.1:8080", "localhost:8080"]
    effect: changed
    note: The API server's plain-HTTP port is closed; unless a proxy listens there, use --kubeconfig and the secure port.
