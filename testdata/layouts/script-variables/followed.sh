#!/bin/bash
flags="--v=2 --logtostderr=true"
flags+=" --container-runtime=remote"
kubelet $flags

args=(
  --logtostderr=true # the default
  --v=2
)
kube-proxy "${args[@]}"

GATES=CSIMigration=true,AllBeta=true
kube-apiserver --feature-gates="${GATES}"
