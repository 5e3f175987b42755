# `helm kubelift ...`, for Helm 3 and 4. kubelift must be on PATH.
# Helm hands over its --namespace, --kube-context and --kubeconfig as variables, which kubelift reads.
name: kubelift
version: 0.1.0
usage: make charts and releases work on a newer Kubernetes
description: Runs kubelift, as in `helm kubelift check CHART` or `helm kubelift release check`.
platformCommand:
  - command: kubelift
