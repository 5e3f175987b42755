product: kubernetes
release: "1.15"
source: https://github.com/kubernetes/sig-release/blob/master/releases/release-1.15/release-notes-draft.md

removed:
  - rule: kubeadm/v1alpha3
    api: kubeadm.k8s.io/v1alpha3
    kinds: [InitConfiguration, ClusterConfiguration, JoinConfiguration]
    to: kubeadm.k8s.io/v1beta1
    manual: Most fields moved; convert the file with `kubeadm config migrate` from kubeadm 1.13 or 1.14.

gates:
  CSIPersistentVolume: {stage: ga, default: true, locked: true}
  CustomPodDNS: {stage: ga, default: true, locked: true}
  DebugContainers: {stage: alpha, default: false}
  ExperimentalCriticalPodAnnotation: {stage: alpha, default: false}
  HugePages: {stage: ga, default: true, locked: true}
  KubeletPluginsWatcher: {stage: ga, default: true, locked: true}
  PodReadinessGates: {stage: ga, default: true, locked: true}
  VolumeScheduling: {stage: ga, default: true, locked: true}

flags:
  - names: [cleanup-iptables]
    components: [kube-proxy]
    boolean: true
    harmless: ["false"]
    note: Use --cleanup to remove the rules and exit.
  - names: [conntrack-max]
    components: [kube-proxy]
    harmless: ["0"]
    note: Size the table with --conntrack-max-per-core and --conntrack-min.
  - names: [allow-privileged]
    components: [kubelet]
    boolean: true
    harmless: ["true"]
    note: The kubelet no longer refuses privileged containers; refuse them at admission.
  - names: [host-ipc-sources, host-network-sources, host-pid-sources]
    components: [kubelet]
    note: The kubelet no longer limits which Pods share host namespaces; limit them at admission.
