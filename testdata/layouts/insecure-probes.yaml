# args: --target 1.34 --unsafe-fixes
apiVersion: v1
kind: Pod
metadata: {name: control}
spec:
  hostNetwork: true
  containers:
    - name: scheduler
      command: [kube-scheduler, --secure-port, "11259"]
      ports:
        - {name: health, containerPort: 10251}
      livenessProbe:
        httpGet:
          path: /healthz
          port: health
      startupProbe:
        tcpSocket: {port: 10251}
    - name: out-of-reach
      command: [kube-controller-manager, --bind-address=127.0.0.1]
      livenessProbe:
        httpGet: {path: /healthz, port: 10252}
    - name: secure-already
      command: [kube-controller-manager, --secure-port=10252]
      livenessProbe:
        httpGet: {path: /healthz, port: 10252, scheme: HTTPS}
