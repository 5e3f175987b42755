# args: --target 1.33
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: cp}
spec:
  kubeadmConfigSpec:
    files:
      - path: /etc/kubernetes/manifests/s.yaml
        content: |
          apiVersion: v1
          kind: Pod
          metadata: {name: s}
          spec:
            containers:
              - name: s
                command:
                  - sh
                  - -c
                  - exec kube-scheduler --port=0 --v=2
---
apiVersion: v1
kind: List
items:
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
  kind: KubeadmConfigTemplate
  metadata: {name: cp}
  spec:
    template:
      spec:
        files:
        - path: /etc/kubelet.yaml
          content: |
            apiVersion: kubelet.config.k8s.io/v1beta1
            kind: KubeletConfiguration
            featureGates:
              EphemeralContainers: true
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: s}
spec:
  userData: |
    #!/bin/bash
    /etc/eks/bootstrap.sh c --kubelet-extra-args '--container-runtime=remote --v=2'
---
apiVersion: batch/v1
kind: Job
metadata: {name: j}
spec:
  template:
    spec:
      containers:
      - name: s
        image: registry.k8s.io/kube-scheduler:v1.22.0
        command: [kube-scheduler, --port=0, --v=2]
---
apiVersion: example.com/v1
kind: Thing
spec:
  wrapped:
    apiVersion: autoscaling/v2beta2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec:
      scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
---
apiVersion: batch/v1
kind: Job
metadata: {name: script}
spec:
  template:
    spec:
      containers:
      - name: s
        command: [sh, -c, exec kube-scheduler --port=0 --v=2]
