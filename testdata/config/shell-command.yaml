apiVersion: v1
kind: Pod
metadata:
  name: control-plane
spec:
  containers:
    - name: scheduler
      image: example.com/control-plane:1
      command:
        - /bin/sh
        - -c
        - exec kube-scheduler --port=0 --v=2 1>>/var/log/scheduler.log 2>&1
    - name: apiserver
      image: example.com/control-plane:1
      command: [sh, -c]
      args:
        - |
          # The last flag takes its line continuation with it.
          exec /usr/local/bin/kube-apiserver \
            --feature-gates="ServerSideApply=true" \
            --secure-port=6443 \
            --insecure-port=0
