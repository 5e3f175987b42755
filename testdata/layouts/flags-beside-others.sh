#!/bin/sh
# The configuration file overrides the old flag, and would not override the new one.
kube-scheduler --config /etc/scheduler.yaml --lock-object-namespace=batch --v=2
kube-scheduler --lock-object-namespace=batch --v=2

# Only the first names the folder that the kubelet reads now.
kubelet --root-dir=/srv/node/ --seccomp-profile-root=/srv/node/seccomp --v=2
kubelet --root-dir=/srv/node --seccomp-profile-root=/var/lib/kubelet/seccomp --v=2

# The timeout only counts without the taint manager.
kube-controller-manager --enable-taint-manager --pod-eviction-timeout=1m --v=2
kube-controller-manager --enable-taint-manager=false --pod-eviction-timeout=1m --v=2

# These features come on although their gates were off.
kube-apiserver --feature-gates=UserNamespacesPodSecurityStandards=false --v=2
kube-scheduler --feature-gates=AllBeta=true,GangScheduling=false --v=2
kube-scheduler --feature-gates=WorkloadAwarePreemption=false,GangScheduling=true --v=2
kube-scheduler --feature-gates=GangScheduling=true,GangScheduling=false --v=2

# This one stays off.
kube-scheduler --feature-gates=GangScheduling=false --v=2
