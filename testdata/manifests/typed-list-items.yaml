# args: --target 1.33
apiVersion: apps/v1
kind: DeploymentList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    selector: {matchLabels: {a: b}}
    template:
      metadata:
        labels: {a: b}
        annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}
      spec:
        volumes: [{name: g, glusterfs: {endpoints: a, path: b}}]
        containers: [{name: s, image: x, command: [kube-scheduler, --port=0]}]
