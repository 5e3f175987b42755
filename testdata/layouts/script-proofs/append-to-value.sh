#!/bin/bash
OIDC="
    oidc-client-id: k8s"
cat > kubeadm.yaml <<EOF
apiVersion: kubeadm.k8s.io/v1beta2
kind: ClusterConfiguration
apiServer:
  extraArgs:
    audit-log-path: /var/log/audit.log${OIDC}
EOF
kubeadm init --config kubeadm.yaml
