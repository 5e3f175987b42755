kubectl apply -f - <<EOF
apiVersion: apps/v1beta2
kind: Deployment
metadata: {name: probe}
spec:
  template:
    metadata:
      labels:
        started: t$(date +%s)
    spec:
      containers: [{name: probe, image: busybox}]
EOF
