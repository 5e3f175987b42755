# args: --target 1.37 --deprecated --unsafe-fixes
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-agent
  namespace: kube-system
spec:
  selector:
    matchLabels: {app: node-agent}
  template:
    metadata:
      labels: {app: node-agent}
      annotations:
        scheduler.alpha.kubernetes.io/critical-pod: ""
        seccomp.security.alpha.kubernetes.io/pod: runtime/default
        container.apparmor.security.beta.kubernetes.io/agent: localhost/agent
    spec:
      nodeSelector:
        beta.kubernetes.io/os: linux # no Windows build
        node-role.kubernetes.io/master: ""
      tolerations:
        - key: node-role.kubernetes.io/master
          effect: NoSchedule
      containers:
        - name: agent
          image: example.com/agent:3
      volumes:
        - name: rules
          gitRepo: {repository: https://example.com/rules.git}
---
apiVersion: v1
kind: Service
metadata:
  name: node-agent
spec:
  trafficDistribution: PreferClose
  ports: [{port: 80}]
