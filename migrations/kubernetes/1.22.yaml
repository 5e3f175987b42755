product: kubernetes
release: "1.22"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.22/release-notes/release-notes-draft.md

introduced:
  apiserver.config.k8s.io/v1alpha1: [TracingConfiguration]
  client.authentication.k8s.io/v1: [ExecCredential]
  controllermanager.config.k8s.io/v1beta1: [LeaderMigrationConfiguration]
  kubeadm.k8s.io/v1beta3: [ClusterConfiguration, InitConfiguration, JoinConfiguration]
  kubescheduler.config.k8s.io/v1beta2: [KubeSchedulerConfiguration]
  pod-security.admission.config.k8s.io/v1alpha1: [PodSecurityConfiguration]

removed:
  - rule: api/access-review-v1beta1
    api: authorization.k8s.io/v1beta1
    kinds: [LocalSubjectAccessReview, SubjectAccessReview]
    deprecated: "1.19"
    to: authorization.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - move: spec.group
        to: spec.groups
    example: |
      apiVersion: authorization.k8s.io/v1beta1
      kind: SubjectAccessReview
      spec:
        user: ada
        group: [developers]
        resourceAttributes:
          verb: list
          resource: pods

  - rule: api/access-review-v1beta1
    api: authorization.k8s.io/v1beta1
    kinds: [SelfSubjectAccessReview, SelfSubjectRulesReview]
    deprecated: "1.19"
    to: authorization.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/apiservice-v1beta1
    api: apiregistration.k8s.io/v1beta1
    kinds: [APIService]
    deprecated: "1.19"
    to: apiregistration.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/crd-v1beta1
    api: apiextensions.k8s.io/v1beta1
    kinds: [CustomResourceDefinition]
    deprecated: "1.16"
    to: apiextensions.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: crd
    example: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.com
      spec:
        group: example.com
        version: v1
        scope: Namespaced
        names:
          kind: Widget
          plural: widgets
        subresources:
          status: {}

  - rule: api/csidriver-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [CSIDriver]
    deprecated: "1.19"
    to: storage.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/csinode-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [CSINode]
    deprecated: "1.17"
    to: storage.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/csr-v1beta1
    api: certificates.k8s.io/v1beta1
    kinds: [CertificateSigningRequest]
    deprecated: "1.19"
    to: certificates.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: csr
    example: |
      apiVersion: certificates.k8s.io/v1beta1
      kind: CertificateSigningRequest
      metadata:
        name: web
      spec:
        signerName: example.com/signer
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBbks3V2dWY1pEV3VHTHZZRAo4MnZscDVIbjZlOG55KzJ1SWo5VStGK1MyV09nQURBRkJnTXJaWEFEUVFBTUJNbnRvbThCL01lL0dNY2l3TmdBCkRyTFc0K3EzWjM3cllSWSszSFNIMVB2cTdjM2Q5Z0U2RjFPckx2QVZ5RHRkcEtvTlFldFFoSjluaE52THlra0gKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==

  - rule: api/ingress-v1beta1
    api: extensions/v1beta1
    kinds: [Ingress]
    deprecated: "1.14"
    to: networking.k8s.io/v1beta1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/ingress-v1beta1
    api: networking.k8s.io/v1beta1
    kinds: [Ingress]
    deprecated: "1.19"
    to: networking.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: ingress
    example: |
      apiVersion: networking.k8s.io/v1beta1
      kind: Ingress
      metadata:
        name: web
      spec:
        rules:
          - host: example.com
            http:
              paths:
                - path: /
                  backend:
                    serviceName: web
                    servicePort: 80

  - rule: api/ingressclass-v1beta1
    api: networking.k8s.io/v1beta1
    kinds: [IngressClass]
    deprecated: "1.19"
    to: networking.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/lease-v1beta1
    api: coordination.k8s.io/v1beta1
    kinds: [Lease]
    deprecated: "1.19"
    to: coordination.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/priorityclass-v1beta1
    api: scheduling.k8s.io/v1beta1
    kinds: [PriorityClass]
    deprecated: "1.14"
    to: scheduling.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/rbac-v1beta1
    api: rbac.authorization.k8s.io/v1beta1
    kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
    deprecated: "1.17"
    to: rbac.authorization.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/storageclass-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [StorageClass]
    deprecated: "1.19"
    to: storage.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/tokenreview-v1beta1
    api: authentication.k8s.io/v1beta1
    kinds: [TokenReview]
    deprecated: "1.19"
    to: authentication.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/volumeattachment-v1beta1
    api: storage.k8s.io/v1beta1
    kinds: [VolumeAttachment]
    deprecated: "1.19"
    to: storage.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/webhook-v1beta1
    api: admissionregistration.k8s.io/v1beta1
    kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    deprecated: "1.16"
    to: admissionregistration.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: webhook
    example: |
      apiVersion: admissionregistration.k8s.io/v1beta1
      kind: ValidatingWebhookConfiguration
      metadata:
        name: pod-check
      webhooks:
        - name: pods.example.com
          sideEffects: None
          clientConfig:
            service:
              namespace: policy
              name: pod-check
          rules:
            - apiGroups: [""]
              apiVersions: [v1]
              operations: [CREATE]
              resources: [pods]

  - rule: kubeadm/v1beta1
    api: kubeadm.k8s.io/v1beta1
    kinds: [InitConfiguration, ClusterConfiguration, JoinConfiguration]
    deprecated: "1.17"
    to: kubeadm.k8s.io/v1beta2

superseded:
  - rule: config/exec-credential-v1beta1
    api: client.authentication.k8s.io/v1beta1
    kinds: [ExecCredential]
    to: client.authentication.k8s.io/v1
    unsafe: >-
      The credential plugin must print the version that the kubeconfig names, and v1 needs interactiveMode in the
      kubeconfig's exec entry.
    source: https://github.com/kubernetes/client-go/blob/master/pkg/apis/clientauthentication/v1/types.go

  - rule: config/leader-migration-v1alpha1
    api: controllermanager.config.k8s.io/v1alpha1
    kinds: [LeaderMigrationConfiguration]
    to: controllermanager.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/controller-manager/blob/master/config/v1alpha1/types.go

gates:
  APIServerTracing: {stage: alpha, default: false}
  BalanceAttachedNodeVolumes: {stage: removed}
  BoundServiceAccountTokenVolume: {stage: ga, default: true, locked: true}
  ControllerManagerLeaderMigration: {stage: beta, default: true}
  CPUManagerPolicyOptions: {stage: alpha, default: false}
  CRIContainerLogRotation: {stage: removed}
  CronJobControllerV2: {stage: ga, default: true, locked: true}
  CSIMigrationvSphereComplete: {stage: removed, note: InTreePluginvSphereUnregister succeeds it.}
  CSIServiceAccountToken: {stage: ga, default: true, locked: true}
  CSRDuration: {stage: beta, default: true}
  DaemonSetUpdateSurge: {stage: beta, default: true}
  DelegateFSGroupToCSIDriver: {stage: alpha, default: false}
  DisableCloudProviders: {stage: alpha, default: false}
  DynamicKubeletConfig: {stage: deprecated, default: false}
  EndpointSliceProxying: {stage: ga, default: true, locked: true}
  EndpointSliceTerminatingCondition: {stage: beta, default: true}
  ExpandedDNSConfig: {stage: alpha, default: false}
  ExternalPolicyForExternalIP: {stage: removed}
  HugePageStorageMediumSize: {stage: ga, default: true, locked: true}
  IndexedJob: {stage: beta, default: true}
  IngressClassNamespacedParams: {stage: beta, default: true}
  JobTrackingWithFinalizers: {stage: alpha, default: false}
  KubeletInUserNamespace: {stage: alpha, default: false}
  LegacyNodeRoleBehavior: {stage: removed}
  LogarithmicScaleDown: {stage: beta, default: true}
  MemoryManager: {stage: beta, default: true}
  MemoryQoS: {stage: alpha, default: false}
  NamespaceDefaultLabelName: {stage: ga, default: true, locked: true}
  NetworkPolicyEndPort: {stage: beta, default: true}
  NodeDisruptionExclusion: {stage: removed}
  NodeSwap: {stage: alpha, default: false}
  PodAffinityNamespaceSelector: {stage: beta, default: true}
  PodDeletionCost: {stage: beta, default: true}
  PodSecurity: {stage: alpha, default: false}
  PreferNominatedNode: {stage: beta, default: true}
  ProbeTerminationGracePeriod: {stage: beta, default: false}
  ProxyTerminatingEndpoints: {stage: alpha, default: false}
  ReadWriteOncePod: {stage: alpha, default: false}
  RootCAConfigMap: {stage: removed}
  RunAsGroup: {stage: removed}
  SCTPSupport: {stage: removed}
  SeccompDefault: {stage: alpha, default: false}
  ServerSideApply: {stage: ga, default: true}
  ServiceAppProtocol: {stage: removed}
  ServiceInternalTrafficPolicy: {stage: beta, default: true}
  ServiceLBNodePortControl: {stage: beta, default: true}
  ServiceLoadBalancerClass: {stage: beta, default: true}
  ServiceNodeExclusion: {stage: removed}
  ServiceTopology: {stage: removed}
  SetHostnameAsFQDN: {stage: ga, default: true, locked: true}
  SizeMemoryBackedVolumes: {stage: beta, default: true}
  StatefulSetMinReadySeconds: {stage: alpha, default: false}
  StreamingProxyRedirects: {stage: deprecated, default: false}
  SuspendJob: {stage: beta, default: true}
  ValidateProxyRedirects: {stage: deprecated, default: true}
  VolumeSnapshotDataSource: {stage: removed}
  WarningHeaders: {stage: ga, default: true, locked: true}
  WindowsEndpointSliceProxying: {stage: ga, default: true, locked: true}
  WindowsHostProcessContainers: {stage: alpha, default: false}

kubeadm-gates:
  RootlessControlPlane: {stage: alpha, default: false}

flags:
  - names: [kubelet-https]
    components: [kube-apiserver]
    boolean: true
    harmless: ["true"]
    note: The API server always reaches kubelets over HTTPS.
  - names: [ssh-keyfile, ssh-user]
    components: [kube-apiserver]
    harmless: [""]
    note: SSH tunnels to nodes are gone; use Konnectivity, through --egress-selector-config-file.
  - names: [horizontal-pod-autoscaler-use-rest-clients]
    components: [kube-controller-manager]
    boolean: true
    harmless: ["true"]
    note: Autoscalers can no longer read Heapster; install metrics-server.
  - names: [algorithm-provider]
    components: [kube-scheduler]
    harmless: [DefaultProvider]
    note: >-
      To pack nodes as ClusterAutoscalerProvider did, score by most allocated resources in a KubeSchedulerConfiguration
      profile.
  - names: [hard-pod-affinity-symmetric-weight]
    components: [kube-scheduler]
    harmless: ["1"]
    beside: {flag: config, harmless: ["*"]}
    note: Set hardPodAffinityWeight in the InterPodAffinity arguments of a KubeSchedulerConfiguration.
  - names: [scheduler-name]
    components: [kube-scheduler]
    manual: true
    beside: {flag: config, harmless: ["*"]}
    note: >-
      Set profiles[].schedulerName in a KubeSchedulerConfiguration; without it the scheduler takes the Pods of
      default-scheduler.
  - names: [chaos-chance]
    components: [kubelet]
    harmless: ["0"]
    note: The kubelet no longer injects client errors.
  - names: [redirect-container-streaming]
    components: [kubelet]
    boolean: true
    harmless: ["*"]
    harmless-from: "1.20"

fields:
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].scaleIO
    effect: breaks
    message: the scaleIO volume driver was removed in 1.22, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.scaleIO
    effect: breaks
    message: the scaleIO volume driver was removed in 1.22, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/scaleio]
    effect: breaks
    message: the scaleIO volume driver was removed in 1.22, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].flocker
    effect: deprecated
    message: the flocker volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.flocker
    effect: deprecated
    message: the flocker volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/flocker]
    effect: deprecated
    message: the flocker volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].quobyte
    effect: deprecated
    message: the quobyte volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.quobyte
    effect: deprecated
    message: the quobyte volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/quobyte]
    effect: deprecated
    message: the quobyte volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].storageos
    effect: deprecated
    message: the storageos volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.storageos
    effect: deprecated
    message: the storageos volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/storageos]
    effect: deprecated
    message: the storageos volume driver is deprecated since 1.22, and goes in 1.25; use a CSI driver.
