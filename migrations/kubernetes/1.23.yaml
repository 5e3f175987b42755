product: kubernetes
release: "1.23"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.23/release-notes/release-notes-draft.md

introduced:
  autoscaling/v2: [HorizontalPodAutoscaler]
  flowcontrol.apiserver.k8s.io/v1beta2: [FlowSchema, PriorityLevelConfiguration]
  kubescheduler.config.k8s.io/v1beta3: [KubeSchedulerConfiguration]
  pod-security.admission.config.k8s.io/v1beta1: [PodSecurityConfiguration]

removed:
  - rule: api/priorityclass-v1alpha1
    api: scheduling.k8s.io/v1alpha1
    kinds: [PriorityClass]
    deprecated: "1.14"
    to: scheduling.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.22/scheduling/v1alpha1/types.go

  - rule: api/rbac-v1alpha1
    api: rbac.authorization.k8s.io/v1alpha1
    kinds: [ClusterRole, Role]
    deprecated: "1.17"
    to: rbac.authorization.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.22/rbac/v1alpha1/types.go

  - rule: api/rbac-v1alpha1
    api: rbac.authorization.k8s.io/v1alpha1
    kinds: [ClusterRoleBinding, RoleBinding]
    deprecated: "1.17"
    to: rbac.authorization.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.22/rbac/v1alpha1/types.go
    rewrite:
      - call: rbac-subjects
    example: |
      apiVersion: rbac.authorization.k8s.io/v1alpha1
      kind: RoleBinding
      metadata:
        name: viewers
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: view
      subjects:
        - apiVersion: rbac.authorization.k8s.io/v1alpha1
          kind: User
          name: ada

  - rule: api/volumeattachment-v1alpha1
    api: storage.k8s.io/v1alpha1
    kinds: [VolumeAttachment]
    deprecated: "1.21"
    to: storage.k8s.io/v1
    source: https://github.com/kubernetes/api/blob/release-1.22/storage/v1alpha1/types.go

  - rule: config/scheduler-policy
    api: kubescheduler.config.k8s.io/v1
    kinds: [Policy]
    to: kubescheduler.config.k8s.io/v1
    to-kind: KubeSchedulerConfiguration
    manual: Predicates and priorities must be rewritten as the plugins of a profile, in a file passed with --config.
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.22/config/v1/types.go

  - rule: config/scheduler-policy
    api: v1
    kinds: [Policy]
    to: kubescheduler.config.k8s.io/v1
    to-kind: KubeSchedulerConfiguration
    manual: Predicates and priorities must be rewritten as the plugins of a profile, in a file passed with --config.
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.22/config/v1/types.go

  - rule: config/scheduler-v1beta1
    api: kubescheduler.config.k8s.io/v1beta1
    kinds: [KubeSchedulerConfiguration]
    to: kubescheduler.config.k8s.io/v1beta2
    source: https://github.com/kubernetes/kube-scheduler/blob/release-1.22/config/v1beta1/types.go
    rewrite:
      - replace: profiles[].pluginConfig[].args.apiVersion
        values: {kubescheduler.config.k8s.io/v1beta1: kubescheduler.config.k8s.io/v1beta2}
      - call: scheduler-plugins
    example: |
      apiVersion: kubescheduler.config.k8s.io/v1beta1
      kind: KubeSchedulerConfiguration
      profiles:
        - schedulerName: default-scheduler
          pluginConfig:
            - name: InterPodAffinity
              args:
                apiVersion: kubescheduler.config.k8s.io/v1beta1
                kind: InterPodAffinityArgs
                hardPodAffinityWeight: 5

superseded:
  - rule: config/pod-security-v1alpha1
    api: pod-security.admission.config.k8s.io/v1alpha1
    kinds: [PodSecurityConfiguration]
    to: pod-security.admission.config.k8s.io/v1beta1
    source: https://github.com/kubernetes/pod-security-admission/blob/master/admission/api/v1alpha1/types.go

gates:
  AllowInsecureBackendProxy: {stage: removed}
  BoundServiceAccountTokenVolume: {stage: removed}
  ConfigurableFSGroupPolicy: {stage: ga, default: true, locked: true}
  CPUManagerPolicyAlphaOptions: {stage: alpha, default: false}
  CPUManagerPolicyBetaOptions: {stage: beta, default: true}
  CPUManagerPolicyOptions: {stage: beta, default: true}
  CronJobControllerV2: {stage: removed}
  CSIMigrationAWS: {stage: beta, default: true}
  CSIMigrationAzureDisk: {stage: beta, default: true}
  CSIMigrationGCE: {stage: beta, default: true}
  CSIMigrationPortworx: {stage: alpha, default: false}
  csiMigrationRBD: {stage: alpha, default: false}
  CSIVolumeFSGroupPolicy: {stage: ga, default: true, locked: true}
  CustomResourceValidationExpressions: {stage: alpha, default: false}
  DelegateFSGroupToCSIDriver: {stage: beta, default: true}
  DisableKubeletCloudCredentialProviders: {stage: alpha, default: false}
  DownwardAPIHugePages: {stage: beta, default: true}
  EphemeralContainers: {stage: beta, default: true}
  GenericEphemeralVolume: {stage: ga, default: true, locked: true}
  GracefulNodeShutdownBasedOnPodPriority: {stage: alpha, default: false}
  GRPCContainerProbe: {stage: alpha, default: false}
  HonorPVReclaimPolicy: {stage: alpha, default: false}
  IdentifyPodOS: {stage: alpha, default: false}
  IngressClassNamespacedParams: {stage: ga, default: true, locked: true}
  InTreePluginPortworxUnregister: {stage: alpha, default: false}
  InTreePluginRBDUnregister: {stage: alpha, default: false}
  IPv6DualStack: {stage: ga, default: true, locked: true}
  JobMutableNodeSchedulingDirectives: {stage: beta, default: true}
  JobReadyPods: {stage: alpha, default: false}
  JobTrackingWithFinalizers: {stage: beta, default: false}
  KubeletPodResourcesGetAllocatable: {stage: beta, default: true}
  NodeLease: {stage: removed}
  OpenAPIEnums: {stage: alpha, default: false}
  OpenAPIV3: {stage: alpha, default: false}
  PodAndContainerStatsFromCRI: {stage: alpha, default: false}
  PodSecurity: {stage: beta, default: true}
  RecoverVolumeExpansionFailure: {stage: alpha, default: false}
  ServerSideFieldValidation: {stage: alpha, default: false}
  ServiceAccountIssuerDiscovery: {stage: removed}
  StartupProbe: {stage: removed}
  StatefulSetAutoDeletePVC: {stage: alpha, default: false}
  StatefulSetMinReadySeconds: {stage: beta, default: true}
  StorageObjectInUseProtection: {stage: ga, default: true, locked: true}
  SupportNodePidsLimit: {stage: removed}
  SupportPodPidsLimit: {stage: removed}
  Sysctls: {stage: removed}
  TopologyAwareHints: {stage: beta, default: false}
  TTLAfterFinished: {stage: ga, default: true, locked: true}
  VolumeSubpath: {stage: ga, default: true, locked: true}
  WindowsHostProcessContainers: {stage: beta, default: true}

kubeadm-gates:
  IPv6DualStack: {stage: ga, default: true, locked: true}
  UnversionedKubeletConfigMap: {stage: alpha, default: false}

flags:
  - names: [policy-config-file, policy-configmap]
    components: [kube-scheduler]
    manual: true
    note: >-
      Scheduler policies are gone; rewrite the policy as a KubeSchedulerConfiguration profile and pass it with --config.
  - names: [policy-configmap-namespace]
    components: [kube-scheduler]
    harmless: [kube-system]
    note: >-
      Scheduler policies are gone; rewrite the policy as a KubeSchedulerConfiguration profile and pass it with --config.
  - names: [use-legacy-policy-config]
    components: [kube-scheduler]
    boolean: true
    harmless: ["false"]
    note: >-
      Scheduler policies are gone; rewrite the policy as a KubeSchedulerConfiguration profile and pass it with --config.
  - names: [experimental-bootstrap-kubeconfig]
    components: [kubelet]
    rename: bootstrap-kubeconfig
    rename-from: "1.7"
  - names: [seccomp-profile-root]
    components: [kubelet]
    harmless: [/var/lib/kubelet/seccomp]
    beside: {flag: root-dir, harmless: ["{}/seccomp"]}
    note: Profiles are read from the seccomp folder under --root-dir; move them there.

metrics:
  - {name: etcd_object_counts, rename: apiserver_storage_objects}
  - name: scheduler_volume_scheduling_duration_seconds*
    note: It has no direct successor.

fields:
  - rule: field/proxy-userspace
    kinds: [KubeProxyConfiguration]
    path: mode
    values: [userspace]
    effect: deprecated
    message: kube-proxy's userspace mode is deprecated since 1.23, and goes in 1.26; use iptables.
