product: kubernetes
release: "1.16"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.16/release-notes-draft.md

introduced:
  admissionregistration.k8s.io/v1: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  admissionregistration.k8s.io/v1beta1: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  apiextensions.k8s.io/v1: [CustomResourceDefinition]
  apiextensions.k8s.io/v1beta1: [CustomResourceDefinition]
  apiregistration.k8s.io/v1: [APIService]
  apiregistration.k8s.io/v1beta1: [APIService]
  apiserver.config.k8s.io/v1alpha1: [WebhookAdmission]
  apiserver.k8s.io/v1alpha1: [AdmissionConfiguration, EgressSelectorConfiguration]
  apps/v1: [ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet]
  audit.k8s.io/v1: [Event, Policy]
  audit.k8s.io/v1alpha1: [Event, Policy]
  audit.k8s.io/v1beta1: [Event, Policy]
  auditregistration.k8s.io/v1alpha1: [AuditSink]
  authentication.k8s.io/v1: [TokenReview]
  authentication.k8s.io/v1beta1: [TokenReview]
  authorization.k8s.io/v1:
    - LocalSubjectAccessReview
    - SelfSubjectAccessReview
    - SelfSubjectRulesReview
    - SubjectAccessReview
  authorization.k8s.io/v1beta1:
    - LocalSubjectAccessReview
    - SelfSubjectAccessReview
    - SelfSubjectRulesReview
    - SubjectAccessReview
  autoscaling/v1: [HorizontalPodAutoscaler]
  autoscaling/v2beta1: [HorizontalPodAutoscaler]
  autoscaling/v2beta2: [HorizontalPodAutoscaler]
  batch/v1: [Job]
  batch/v1beta1: [CronJob]
  batch/v2alpha1: [CronJob]
  certificates.k8s.io/v1beta1: [CertificateSigningRequest]
  client.authentication.k8s.io/v1alpha1: [ExecCredential]
  client.authentication.k8s.io/v1beta1: [ExecCredential]
  coordination.k8s.io/v1: [Lease]
  coordination.k8s.io/v1beta1: [Lease]
  discovery.k8s.io/v1alpha1: [EndpointSlice]
  events.k8s.io/v1beta1: [Event]
  extensions/v1beta1: [Ingress]
  kubeadm.k8s.io/v1beta1: [ClusterConfiguration, InitConfiguration, JoinConfiguration]
  kubeadm.k8s.io/v1beta2: [ClusterConfiguration, ClusterStatus, InitConfiguration, JoinConfiguration]
  kubescheduler.config.k8s.io/v1alpha1: [KubeSchedulerConfiguration]
  networking.k8s.io/v1: [NetworkPolicy]
  networking.k8s.io/v1beta1: [Ingress]
  node.k8s.io/v1alpha1: [RuntimeClass]
  node.k8s.io/v1beta1: [RuntimeClass]
  policy/v1beta1: [PodDisruptionBudget, PodSecurityPolicy]
  rbac.authorization.k8s.io/v1: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  rbac.authorization.k8s.io/v1alpha1: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  rbac.authorization.k8s.io/v1beta1: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  resourcequota.admission.k8s.io/v1alpha1: [Configuration]
  resourcequota.admission.k8s.io/v1beta1: [Configuration]
  scheduling.k8s.io/v1: [PriorityClass]
  scheduling.k8s.io/v1alpha1: [PriorityClass]
  scheduling.k8s.io/v1beta1: [PriorityClass]
  settings.k8s.io/v1alpha1: [PodPreset]
  storage.k8s.io/v1: [StorageClass, VolumeAttachment]
  storage.k8s.io/v1alpha1: [VolumeAttachment]
  storage.k8s.io/v1beta1: [CSIDriver, CSINode, StorageClass, VolumeAttachment]
  v1:
    - Binding
    - ComponentStatus
    - ConfigMap
    - Endpoints
    - Event
    - LimitRange
    - Namespace
    - Node
    - PersistentVolume
    - PersistentVolumeClaim
    - Pod
    - PodTemplate
    - Policy
    - ReplicationController
    - ResourceQuota
    - Secret
    - Service
    - ServiceAccount

removed:
  - rule: api/controllerrevision-v1beta1
    api: apps/v1beta1
    kinds: [ControllerRevision]
    deprecated: "1.8"
    to: apps/v1
    source: https://github.com/kubernetes/api/blob/release-1.15/apps/v1beta1/types.go

  - rule: api/controllerrevision-v1beta2
    api: apps/v1beta2
    kinds: [ControllerRevision]
    deprecated: "1.9"
    to: apps/v1
    source: https://github.com/kubernetes/api/blob/release-1.15/apps/v1beta2/types.go

  - rule: api/daemonset-v1beta1
    api: extensions/v1beta1
    kinds: [DaemonSet]
    deprecated: "1.8"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: extensions/v1beta1
      kind: DaemonSet
      metadata:
        name: web
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/daemonset-v1beta2
    api: apps/v1beta2
    kinds: [DaemonSet]
    deprecated: "1.9"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta2
      kind: DaemonSet
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/deployment-v1beta1
    api: apps/v1beta1
    kinds: [Deployment]
    deprecated: "1.8"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta1
      kind: Deployment
      metadata:
        name: web
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/deployment-v1beta1
    api: extensions/v1beta1
    kinds: [Deployment]
    deprecated: "1.8"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: extensions/v1beta1
      kind: Deployment
      metadata:
        name: web
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/deployment-v1beta2
    api: apps/v1beta2
    kinds: [Deployment]
    deprecated: "1.9"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta2
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/hpa-v1beta1
    api: extensions/v1beta1
    kinds: [HorizontalPodAutoscaler]
    to: autoscaling/v1
    note: It went long before 1.16.
    manual: >-
      Write scaleRef as scaleTargetRef, with a served apiVersion and no subresource, and cpuUtilization.targetPercentage
      as targetCPUUtilizationPercentage.

  - rule: api/job-v1beta1
    api: extensions/v1beta1
    kinds: [Job]
    to: batch/v1
    note: It went long before 1.16.
    rewrite:
      - refuse: spec.selector
        why: batch/v1 makes its own selector; delete this one, or set manualSelector to true.
      - remove: spec.autoSelector
    example: |
      apiVersion: extensions/v1beta1
      kind: Job
      metadata:
        name: report
      spec:
        autoSelector: true
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: report
                image: busybox:1.36

  - rule: api/job-v2alpha1
    api: batch/v2alpha1
    kinds: [Job]
    to: batch/v1
    note: It went long before 1.16.

  - rule: api/networkpolicy-v1beta1
    api: extensions/v1beta1
    kinds: [NetworkPolicy]
    deprecated: "1.9"
    to: networking.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/pdb-v1alpha1
    api: policy/v1alpha1
    kinds: [PodDisruptionBudget]
    to: policy/v1beta1
    note: It went long before 1.16.

  - rule: api/initializer-v1alpha1
    api: admissionregistration.k8s.io/v1alpha1
    kinds: [InitializerConfiguration]
    note: Initializers went in 1.14; admission webhooks replace them.

  - rule: api/petset-v1alpha1
    api: apps/v1alpha1
    kinds: [PetSet]
    to: apps/v1
    to-kind: StatefulSet
    note: It went long before 1.16.
    manual: >-
      A StatefulSet needs a selector, and the alpha annotations that a PetSet relied on, such as those for init
      containers, must become fields.

  - rule: api/psp-v1beta1
    api: extensions/v1beta1
    kinds: [PodSecurityPolicy]
    deprecated: "1.11"
    to: policy/v1beta1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/replicaset-v1beta1
    api: extensions/v1beta1
    kinds: [ReplicaSet]
    deprecated: "1.8"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: extensions/v1beta1
      kind: ReplicaSet
      metadata:
        name: web
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/replicaset-v1beta2
    api: apps/v1beta2
    kinds: [ReplicaSet]
    deprecated: "1.9"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta2
      kind: ReplicaSet
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/scheduledjob-v2alpha1
    api: batch/v2alpha1
    kinds: [ScheduledJob]
    to: batch/v1beta1
    to-kind: CronJob
    note: It went long before 1.16.

  - rule: api/statefulset-v1beta1
    api: apps/v1beta1
    kinds: [StatefulSet]
    deprecated: "1.8"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta1
      kind: StatefulSet
      metadata:
        name: web
      spec:
        serviceName: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/statefulset-v1beta2
    api: apps/v1beta2
    kinds: [StatefulSet]
    deprecated: "1.9"
    to: apps/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: workload
    example: |
      apiVersion: apps/v1beta2
      kind: StatefulSet
      metadata:
        name: web
      spec:
        serviceName: web
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
              - name: web
                image: nginx:1.27

  - rule: api/thirdpartyresource-v1beta1
    api: extensions/v1beta1
    kinds: [ThirdPartyResource]
    to: apiextensions.k8s.io/v1
    to-kind: CustomResourceDefinition
    note: It went long before 1.16.
    manual: A CustomResourceDefinition needs the group, names and schema that this kind never stated.

gates:
  AdvancedAuditing: {stage: ga, default: true}
  APIListChunking: {stage: beta, default: true}
  APIResponseCompression: {stage: beta, default: true}
  AppArmor: {stage: beta, default: true}
  AttachVolumeLimit: {stage: beta, default: true}
  BalanceAttachedNodeVolumes: {stage: alpha, default: false}
  BlockVolume: {stage: beta, default: true}
  BoundServiceAccountTokenVolume: {stage: alpha, default: false}
  CPUManager: {stage: beta, default: true}
  CRIContainerLogRotation: {stage: beta, default: true}
  CSIBlockVolume: {stage: beta, default: true}
  CSIDriverRegistry: {stage: beta, default: true}
  CSIInlineVolume: {stage: beta, default: true}
  CSIMigration: {stage: alpha, default: false}
  CSIMigrationAWS: {stage: alpha, default: false}
  CSIMigrationAzureDisk: {stage: alpha, default: false}
  CSIMigrationAzureFile: {stage: alpha, default: false}
  CSIMigrationGCE: {stage: alpha, default: false}
  CSIMigrationOpenStack: {stage: alpha, default: false}
  CSINodeInfo: {stage: beta, default: true}
  CSIPersistentVolume: {stage: removed}
  CustomCPUCFSQuotaPeriod: {stage: alpha, default: false}
  CustomPodDNS: {stage: removed}
  CustomResourceDefaulting: {stage: beta, default: true}
  CustomResourcePublishOpenAPI: {stage: ga, default: true, locked: true}
  CustomResourceSubresources: {stage: ga, default: true, locked: true}
  CustomResourceValidation: {stage: ga, default: true, locked: true}
  CustomResourceWebhookConversion: {stage: ga, default: true, locked: true}
  DebugContainers: {stage: removed, on-from: "1.23", note: EphemeralContainers succeeds it.}
  DevicePlugins: {stage: beta, default: true}
  DryRun: {stage: beta, default: true}
  DynamicAuditing: {stage: alpha, default: false}
  DynamicKubeletConfig: {stage: beta, default: true}
  EnableAggregatedDiscoveryTimeout: {stage: deprecated, default: true}
  EndpointSlice: {stage: alpha, default: false}
  EphemeralContainers: {stage: alpha, default: false}
  EvenPodsSpread: {stage: alpha, default: false}
  ExpandCSIVolumes: {stage: beta, default: true}
  ExpandInUsePersistentVolumes: {stage: beta, default: true}
  ExpandPersistentVolumes: {stage: beta, default: true}
  ExperimentalCriticalPodAnnotation: {stage: removed}
  ExperimentalHostUserNamespaceDefaulting: {stage: beta, default: false}
  GCERegionalPersistentDisk: {stage: ga, default: true, locked: true}
  HPAScaleToZero: {stage: alpha, default: false}
  HugePages: {stage: removed}
  HyperVContainer: {stage: alpha, default: false}
  IPv6DualStack: {stage: alpha, default: false}
  KubeletPluginsWatcher: {stage: removed}
  KubeletPodResources: {stage: beta, default: true}
  LegacyNodeRoleBehavior: {stage: alpha, default: true}
  LocalStorageCapacityIsolation: {stage: beta, default: true}
  LocalStorageCapacityIsolationFSQuotaMonitoring: {stage: alpha, default: false}
  MountContainers: {stage: alpha, default: false}
  NodeDisruptionExclusion: {stage: alpha, default: false}
  NodeLease: {stage: beta, default: true}
  NonPreemptingPriority: {stage: alpha, default: false}
  PersistentLocalVolumes: {stage: ga, default: true, locked: true}
  PodOverhead: {stage: alpha, default: false}
  PodPriority: {stage: ga, default: true, locked: true}
  PodReadinessGates: {stage: removed}
  PodShareProcessNamespace: {stage: beta, default: true}
  ProcMountType: {stage: alpha, default: false}
  QOSReserved: {stage: alpha, default: false}
  RemainingItemCount: {stage: beta, default: true}
  RemoveSelfLink: {stage: alpha, default: false}
  RequestManagement: {stage: alpha, default: false}
  ResourceLimitsPriorityFunction: {stage: alpha, default: false}
  ResourceQuotaScopeSelectors: {stage: beta, default: true}
  RotateKubeletClientCertificate: {stage: beta, default: true}
  RotateKubeletServerCertificate: {stage: beta, default: true}
  RunAsGroup: {stage: beta, default: true}
  RuntimeClass: {stage: beta, default: true}
  ScheduleDaemonSetPods: {stage: beta, default: true}
  SCTPSupport: {stage: alpha, default: false}
  ServerSideApply: {stage: beta, default: true}
  ServiceLoadBalancerFinalizer: {stage: beta, default: true}
  ServiceNodeExclusion: {stage: alpha, default: false}
  StartupProbe: {stage: alpha, default: false}
  StorageObjectInUseProtection: {stage: ga, default: true}
  StorageVersionHash: {stage: beta, default: true}
  StreamingProxyRedirects: {stage: beta, default: true}
  SupportIPVSProxyMode: {stage: ga, default: true}
  SupportNodePidsLimit: {stage: beta, default: true}
  SupportPodPidsLimit: {stage: beta, default: true}
  Sysctls: {stage: beta, default: true}
  TaintBasedEvictions: {stage: beta, default: true}
  TaintNodesByCondition: {stage: beta, default: true}
  TokenRequest: {stage: beta, default: true}
  TokenRequestProjection: {stage: beta, default: true}
  TopologyManager: {stage: alpha, default: false}
  TTLAfterFinished: {stage: alpha, default: false}
  ValidateProxyRedirects: {stage: beta, default: true}
  VolumePVCDataSource: {stage: beta, default: true}
  VolumeScheduling: {stage: removed}
  VolumeSnapshotDataSource: {stage: alpha, default: false}
  VolumeSubpath: {stage: ga, default: true}
  VolumeSubpathEnvExpansion: {stage: beta, default: true}
  WatchBookmark: {stage: beta, default: true}
  WindowsGMSA: {stage: beta, default: true}
  WindowsRunAsUserName: {stage: alpha, default: false}
  WinDSR: {stage: alpha, default: false}
  WinOverlay: {stage: alpha, default: false}

kubeadm-gates:
  CoreDNS: {stage: deprecated, default: true}
  IPv6DualStack: {stage: alpha, default: false}

flags:
  - names: [resource-container]
    components: [kube-proxy]
    harmless: [""]
    note: kube-proxy stays in the cgroup that it was started in.
  - names: [containerized]
    components: [kubelet]
    boolean: true
    harmless: ["false"]
    note: The kubelet can no longer run inside a container this way; run it on the host.

fields:
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].photonPersistentDisk
    effect: breaks
    message: >-
      the photonPersistentDisk volume driver was removed in 1.16, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.photonPersistentDisk
    effect: breaks
    message: >-
      the photonPersistentDisk volume driver was removed in 1.16, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/photon-pd]
    effect: breaks
    message: >-
      the photonPersistentDisk volume driver was removed in 1.16, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].scaleIO
    effect: deprecated
    message: the scaleIO volume driver is deprecated since 1.16, and goes in 1.22; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.scaleIO
    effect: deprecated
    message: the scaleIO volume driver is deprecated since 1.16, and goes in 1.22; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/scaleio]
    effect: deprecated
    message: the scaleIO volume driver is deprecated since 1.16, and goes in 1.22; use a CSI driver.

flag-values:
  - names: [node-labels]
    components: [kubelet]
    entries: true
    values: [kubernetes.io/*, "*.kubernetes.io/*", k8s.io/*, "*.k8s.io/*"]
    except:
      - beta.kubernetes.io/arch
      - beta.kubernetes.io/instance-type
      - beta.kubernetes.io/os
      - failure-domain.beta.kubernetes.io/region
      - failure-domain.beta.kubernetes.io/zone
      - kubernetes.io/arch
      - kubernetes.io/hostname
      - kubernetes.io/os
      - topology.kubernetes.io/region
      - topology.kubernetes.io/zone
      - kubelet.kubernetes.io/*
      - "*.kubelet.kubernetes.io/*"
      - node.kubernetes.io/*
      - "*.node.kubernetes.io/*"
    effect: breaks
    note: A node may not give itself this label; set it with `kubectl label`, or use one under node.kubernetes.io.

notes:
  - The labels pod_name and container_name are gone from cAdvisor and probe metrics; queries need pod and container.
