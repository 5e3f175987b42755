#!/bin/bash
V=v1.17.5
docker run k8s.gcr.io/kube-apiserver:$V kube-apiserver --insecure-port=0
