#!/bin/bash
run() { ssh node "$@"; }
run /etc/eks/bootstrap.sh p --kubelet-extra-args "--container-runtime=remote" --use-max-pods false
