#!/bin/bash
# Each function gives `params` to a program of its own.
start_proxy() {
  local params="--port=8080"
  some-proxy $params
}
start_scheduler() {
  local params="--logtostderr=true"
  kube-scheduler $params
}

one="--logtostderr=true"
kube-proxy "$one"

off="--feature-gates=TTLAfterFinished=false"
kube-controller-manager $off --feature-gates=TTLAfterFinished=true

both="--logtostderr=true --network-plugin=cni"
kube-apiserver $both
kubelet $both

kubelet ${CNI:+--network-plugin=cni} --feature-gates=${MORE}CSIMigration=true ${OTHERS}--network-plugin=cni
kube-apiserver --insecure-bind-address="$(hostname -i)" --address=${IP:?}
k3s server --kubelet-arg=feature-gates=CSIMigration=false --kubelet-arg=feature-gates=CSIMigration=true
