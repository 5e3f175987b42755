#!/bin/bash
A=--container-runtime=remote
echo "KUBELET_OPTS=$A" > /etc/default/kubelet
