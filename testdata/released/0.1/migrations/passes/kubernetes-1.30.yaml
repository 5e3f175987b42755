# Every key that version 0.1 documents for Kubernetes, on made-up names. Never change it to make a test pass.
product: kubernetes
release: "1.30"
source: https://example.com/distribution/1.30
gates:
  SampleAlpha: {stage: alpha, default: false}
  SampleBeta: {stage: beta, default: true, needs: [SampleAlpha]}
  SampleLocked: {stage: ga, default: true, locked: true}
  SampleDeprecated: {stage: deprecated, default: false}
  SampleRemoved: {stage: removed, merged-into: SampleAlpha, note: The sample gate is gone.}
kubeadm-gates:
  SampleKubeadm: {stage: removed}
flags:
  - names: [sample-port]
    components: [kube-apiserver]
    harmless: ["0"]
    harmless-from: "1.28"
    note: The sample port is closed.
  - {names: [sample-switch], components: [kubelet], boolean: true, harmless: ["*"]}
  - {names: [sample-old], components: [kube-apiserver], rename: sample-new, rename-from: "1.27"}
  - {names: [sample-manual], components: [kube-apiserver], manual: true}
admission-plugins:
  - {name: SamplePlugin, harmless-from: "1.26", note: The sample plugin is gone.}
controllers:
  - {name: sample-controller, harmless-from: "1.25", note: The sample controller is gone.}
metrics:
  - {name: sample_counts, rename: sample_total, rename-from: "1.24"}
  - {name: sample_legacy_*, note: The sample metrics have no successor.}
fields:
  - rule: field/sample-scheduler
    kinds: [Pod]
    path: spec.schedulerName
    values: [old-*]
    effect: breaks
    message: the sample scheduler is refused.
    rewrite-from: "1.23"
    rewrite:
      - replace: spec.schedulerName
        values: {old-gold: gold}
    unsafe: The new scheduler must be running.
    source: https://example.com/distribution/schedulers
    example: |
      apiVersion: apps/v1
      kind: Deployment
      spec:
        template:
          spec:
            schedulerName: old-gold
            containers: [{name: a, image: a}]
  - rule: field/sample-zone
    kinds: [Service]
    path: metadata.labels.zone
    except: [north]
    effect: deprecated
    message: the sample zone is deprecated.
  - rule: field/sample-shift
    kinds: [Service]
    path: metadata.labels.shift
    effect: changed
    message: the sample shift starts earlier.
notes:
  - The sample nodes need a restart.
