# args: --target 1.37 --deprecated --unsafe-fixes
# These gates and flags share names with Kubernetes' own, and belong to other programs.
apiVersion: v1
kind: Pod
metadata:
  name: not-kubernetes
spec:
  containers:
    - name: cert-manager
      image: example.com/cert-manager-controller:v1.14.0
      args: [--feature-gates=ServerSideApply=true, --logtostderr=true]
    - name: csi-provisioner
      image: example.com/csi-provisioner:v3.0.0
      args: [--feature-gates=Topology=true]
    - name: cloud-controller-manager
      image: example.com/cloud-controller-manager:v1.30.0
      command: [cloud-controller-manager, --concurrent-service-syncs=2, --cloud-provider=aws]
---
apiVersion: kubevirt.io/v1
kind: KubeVirt
metadata:
  name: kubevirt
spec:
  configuration:
    developerConfiguration:
      featureGates: [ExpandPersistentVolumes, CPUManager]
