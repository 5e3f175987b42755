# The build supplies the selector, so none is written here.
apiVersion: apps/v1beta2
kind: DaemonSet
metadata:
  name: agent
spec:
  template:
    spec:
      containers: [{name: agent, image: busybox}]
