apiVersion: v1
kind: Pod
metadata: {name: api}
spec:
  containers:
    - name: api
      command: [kube-apiserver, --insecure-port=0, --v=2, --profiling=false]
