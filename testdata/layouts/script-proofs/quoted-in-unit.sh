#!/bin/bash
KUBELET_ARGS="--container-runtime=remote"
cat > kubelet.service <<EOF
[Service]
ExecStart=/usr/bin/kubelet "$KUBELET_ARGS"
EOF
