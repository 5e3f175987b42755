product: kubernetes
release: "1.25"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.25/release-notes/release-notes-draft.md

introduced:
  kubescheduler.config.k8s.io/v1: [KubeSchedulerConfiguration]
  networking.k8s.io/v1alpha1: [ClusterCIDR]
  pod-security.admission.config.k8s.io/v1: [PodSecurityConfiguration]

removed:
  - rule: api/cronjob-v1beta1
    api: batch/v1beta1
    kinds: [CronJob]
    deprecated: "1.21"
    to: batch/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/endpointslice-v1beta1
    api: discovery.k8s.io/v1beta1
    kinds: [EndpointSlice]
    deprecated: "1.21"
    to: discovery.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: endpoint-slice
    example: |
      apiVersion: discovery.k8s.io/v1beta1
      kind: EndpointSlice
      metadata:
        name: web
      addressType: IPv4
      endpoints:
        - addresses: [10.1.2.3]
          topology:
            kubernetes.io/hostname: node-1
            topology.kubernetes.io/zone: west-a

  - rule: api/event-v1beta1
    api: events.k8s.io/v1beta1
    kinds: [Event]
    deprecated: "1.22"
    to: events.k8s.io/v1
    unsafe: >-
      A new v1 Event must have action, reason, reportingController, reportingInstance and a type of Normal or Warning;
      check that this one does.
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - refuse: deprecatedCount
        why: A new v1 Event cannot have this field; use series.count.
      - refuse: deprecatedFirstTimestamp
        why: A new v1 Event cannot have this field; use eventTime.
      - refuse: deprecatedLastTimestamp
        why: A new v1 Event cannot have this field; use series.lastObservedTime.
      - refuse: deprecatedSource
        why: A new v1 Event cannot have this field; use reportingController and reportingInstance.
      - call: event
    example: |
      apiVersion: events.k8s.io/v1beta1
      kind: Event
      metadata:
        name: web.released
      eventTime: "2021-06-01T12:00:00.000000Z"
      type: Normal
      action: Deploy
      reason: Released
      reportingController: example.com/deployer
      reportingInstance: deployer-1
      regarding:
        kind: Pod
        namespace: default
        name: web

  - rule: api/hpa-v2beta1
    api: autoscaling/v2beta1
    kinds: [HorizontalPodAutoscaler]
    deprecated: "1.22"
    to: autoscaling/v2beta2
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: hpa-metrics
      - call: hpa-strays
    example: |
      apiVersion: autoscaling/v2beta1
      kind: HorizontalPodAutoscaler
      metadata:
        name: web
      spec:
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: web
        maxReplicas: 10
        metrics:
          - type: Resource
            resource:
              name: cpu
              targetAverageUtilization: 70

  - rule: api/pdb-v1beta1
    api: policy/v1beta1
    kinds: [PodDisruptionBudget]
    deprecated: "1.21"
    to: policy/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
    rewrite:
      - call: pdb
    example: |
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        minAvailable: 1
        selector:
          matchLabels:
            app: web

  - rule: api/psp-v1beta1
    api: policy/v1beta1
    kinds: [PodSecurityPolicy]
    deprecated: "1.21"
    note: >-
      No API replaces it; label namespaces for Pod Security admission, or use a policy engine, then delete the object.
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

  - rule: api/runtimeclass-v1beta1
    api: node.k8s.io/v1beta1
    kinds: [RuntimeClass]
    deprecated: "1.22"
    to: node.k8s.io/v1
    source: https://kubernetes.io/docs/reference/using-api/deprecation-guide/

superseded:
  - rule: config/pod-security-v1beta1
    api: pod-security.admission.config.k8s.io/v1beta1
    kinds: [PodSecurityConfiguration]
    to: pod-security.admission.config.k8s.io/v1
    source: https://github.com/kubernetes/pod-security-admission/blob/master/admission/api/v1beta1/types.go

gates:
  ConfigurableFSGroupPolicy: {stage: removed}
  ContainerCheckpoint: {stage: alpha, default: false}
  CronJobTimeZone: {stage: beta, default: true}
  CSIInlineVolume: {stage: ga, default: true, locked: true}
  CSIMigration: {stage: ga, default: true, locked: true}
  CSIMigrationAWS: {stage: ga, default: true, locked: true}
  CSIMigrationAzureDisk: {stage: ga, default: true, locked: true}
  CSIMigrationGCE: {stage: ga, default: true, locked: true}
  CSIMigrationPortworx: {stage: beta, default: false}
  CSIMigrationvSphere: {stage: beta, default: true}
  CSINodeExpandSecret: {stage: alpha, default: false}
  CSIServiceAccountToken: {stage: removed}
  CSIVolumeFSGroupPolicy: {stage: removed}
  CustomResourceValidationExpressions: {stage: beta, default: true}
  DaemonSetUpdateSurge: {stage: ga, default: true, locked: true}
  DisableAcceleratorUsageMetrics: {stage: ga, default: true, locked: true}
  EndpointSlice: {stage: removed}
  EndpointSliceNodeName: {stage: removed}
  EndpointSliceProxying: {stage: removed}
  EphemeralContainers: {stage: ga, default: true, locked: true}
  GenericEphemeralVolume: {stage: removed}
  IdentifyPodOS: {stage: ga, default: true, locked: true}
  IngressClassNamespacedParams: {stage: removed}
  IPTablesOwnershipCleanup: {stage: alpha, default: false}
  IPv6DualStack: {stage: removed}
  JobPodFailurePolicy: {stage: alpha, default: false}
  JobTrackingWithFinalizers: {stage: beta, default: true}
  KMSv2: {stage: alpha, default: false}
  KubeletTracing: {stage: alpha, default: false}
  LocalStorageCapacityIsolation: {stage: ga, default: true, locked: true}
  LoggingAlphaOptions: {stage: alpha, default: false}
  LoggingBetaOptions: {stage: beta, default: true}
  MatchLabelKeysInPodTopologySpread: {stage: alpha, default: false}
  MinDomainsInPodTopologySpread: {stage: beta, default: false}
  MultiCIDRRangeAllocator: {stage: alpha, default: false}
  NetworkPolicyEndPort: {stage: ga, default: true, locked: true}
  NodeInclusionPolicyInPodTopologySpread: {stage: alpha, default: false}
  PodDisruptionBudget: {stage: removed}
  PodDisruptionConditions: {stage: alpha, default: false}
  PodHasNetworkCondition: {stage: alpha, default: false}
  PodSecurity: {stage: ga, default: true, locked: true}
  ProbeTerminationGracePeriod: {stage: beta, default: true}
  RetroactiveDefaultStorageClass: {stage: alpha, default: false}
  SeccompDefault: {stage: beta, default: true}
  SelectorIndex: {stage: removed}
  SELinuxMountReadWriteOncePod: {stage: alpha, default: false}
  ServerSideFieldValidation: {stage: beta, default: true}
  ServiceIPStaticSubrange: {stage: beta, default: true}
  StatefulSetMinReadySeconds: {stage: ga, default: true, locked: true}
  StorageObjectInUseProtection: {stage: removed}
  TTLAfterFinished: {stage: removed}
  UnauthenticatedHTTP2DOSMitigation: {stage: beta, default: false}
  UserNamespacesStatelessPodsSupport: {stage: alpha, default: false}
  VolumeSubpath: {stage: removed}
  WindowsEndpointSliceProxying: {stage: removed}

kubeadm-gates:
  UnversionedKubeletConfigMap: {stage: ga, default: true, locked: true}

flags:
  - names: [service-account-api-audiences]
    components: [kube-apiserver]
    rename: api-audiences
    rename-from: "1.13"
  - names: [deleting-pods-burst, deleting-pods-qps, register-retry-count]
    components: [kube-controller-manager]
    harmless: ["*"]
  - names: [experimental-cluster-signing-duration]
    components: [kube-controller-manager]
    rename: cluster-signing-duration
    rename-from: "1.19"
  - names: [experimental-kernel-memcg-notification]
    components: [kubelet]
    boolean: true
    rename: kernel-memcg-notification
    rename-from: "1.19"

admission-plugins:
  - name: PodSecurityPolicy
    note: Pod Security admission replaces it, and enforces nothing until namespaces are labelled.

metrics:
  - name: apiserver_dropped_requests_total
    note: Use apiserver_request_total with code="429".

never-stored: [clusterName]

fields:
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].flocker
    effect: breaks
    message: the flocker volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.flocker
    effect: breaks
    message: the flocker volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/flocker]
    effect: breaks
    message: the flocker volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].quobyte
    effect: breaks
    message: the quobyte volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.quobyte
    effect: breaks
    message: the quobyte volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/quobyte]
    effect: breaks
    message: the quobyte volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].storageos
    effect: breaks
    message: the storageos volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.storageos
    effect: breaks
    message: the storageos volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/storageos]
    effect: breaks
    message: the storageos volume driver was removed in 1.25, so the volume cannot be mounted; use a CSI driver.
  - rule: field/volume-type
    kinds: [Pod]
    path: spec.volumes[].glusterfs
    effect: deprecated
    message: the glusterfs volume driver is deprecated since 1.25, and goes in 1.26; use a CSI driver.
  - rule: field/volume-type
    kinds: [PersistentVolume]
    path: spec.glusterfs
    effect: deprecated
    message: the glusterfs volume driver is deprecated since 1.25, and goes in 1.26; use a CSI driver.
  - rule: field/volume-type
    kinds: [StorageClass]
    path: provisioner
    values: [kubernetes.io/glusterfs]
    effect: deprecated
    message: the glusterfs volume driver is deprecated since 1.25, and goes in 1.26; use a CSI driver.
