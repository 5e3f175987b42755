#!/bin/bash
OFF="#"
if [ -n "$AUDIT" ]; then OFF=""; fi
cat > kubeadm.yaml <<EOF
apiVersion: kubeadm.k8s.io/v1beta2
kind: ClusterConfiguration
apiServer:
  extraArgs:
    v: "2"
    ${OFF}audit-log-path: /var/log/audit.log
EOF
kubeadm init --config kubeadm.yaml
