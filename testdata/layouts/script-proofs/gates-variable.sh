#!/bin/bash
FEATURE_GATES="TTLAfterFinished=true"
cat > kubeadm.yaml <<EOF
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  extraArgs:
  - name: feature-gates
    value: "$FEATURE_GATES"
EOF
kubeadm init --config kubeadm.yaml
