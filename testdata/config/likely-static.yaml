# args: --target 1.34
apiVersion: v1
kind: Pod
metadata: {name: s}
spec:
  hostNetwork: true
  serviceAccountName: kube-proxy
  containers: [{name: a, image: b, command: [kube-proxy, --proxy-mode=iptables]}]
