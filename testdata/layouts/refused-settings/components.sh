#!/bin/sh
kube-apiserver --runtime-config=batch/v2alpha1=false,settings.k8s.io/v1alpha1,batch/v1beta1=true --v=2
kube-apiserver --runtime-config api/all=false,resource.k8s.io/v1alpha2/resourceclaims=true
kube-apiserver --audit-log-path=- --audit-log-version=audit.k8s.io/v1beta1 --audit-webhook-version=audit.k8s.io/v1beta1
kube-apiserver --cors-allowed-origins='.*,https://example.com,^.*$' --show-hidden-metrics-for-version=1.20
kube-apiserver --etcd-servers=https://127.0.0.1:2379 --service-account-key-file=sa.pub
kube-scheduler --master=http://127.0.0.1:8080
kubelet --node-labels "node-role.kubernetes.io/master=,node.kubernetes.io/pool=$POOL,cluster.x-k8s.io/pool=a"
