#!/bin/bash
args() { echo "x"; echo "    b: c"; }
cat > k.yaml <<EOF
apiVersion: kubeadm.k8s.io/v1beta2
kind: ClusterConfiguration
apiServer:
  extraArgs:
    a: $(args)
EOF
kubeadm init --config k.yaml
