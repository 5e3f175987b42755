#!/bin/sh
# kubelift: ignore[flag]
kubelet --network-plugin=cni
echo
kube-apiserver --insecure-port=0
