#!/bin/bash
echo 'Environment="KUBELET_EXTRA_ARGS=--container-runtime=remote"' >> /etc/systemd/system/kubelet.service.d/10-kubeadm.conf
echo "Environment=\"KUBELET_EXTRA_ARGS=--feature-gates=EphemeralContainers=true\"" >> /etc/systemd/system/kubelet.service.d/10-kubeadm.conf
