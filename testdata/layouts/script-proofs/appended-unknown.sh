#!/bin/bash

cat > k.yaml <<EOF
apiVersion: kubeadm.k8s.io/v1beta2
kind: ClusterConfiguration
apiServer:
  extraArgs:
    a: /x${OIDC}
EOF
kubeadm init --config k.yaml
