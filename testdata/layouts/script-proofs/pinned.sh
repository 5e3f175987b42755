#!/bin/bash
docker run --net=host k8s.gcr.io/kube-apiserver:v1.17.5 kube-apiserver --insecure-port=0
curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=v1.21.2+k3s1 sh -s - --kube-apiserver-arg feature-gates=EphemeralContainers=true
