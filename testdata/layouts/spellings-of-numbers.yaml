apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: grouped
spec:
  minReadySeconds: 1_000
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: hexadecimal
spec:
  minReadySeconds: 0x300
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: exponent
spec:
  minReadySeconds: 1e3
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: octal-below-the-deadline
spec:
  minReadySeconds: 0700
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: web}
spec:
  backend: {serviceName: web, servicePort: "0100"}
---
apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
apiServer:
  extraArgs:
    profiling: off
