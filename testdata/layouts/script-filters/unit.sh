sed 's/--logtostderr=true/--v=4/' >/etc/default/kubelet <<EOF
KUBELET_EXTRA_ARGS=--logtostderr=true --max-pods=60
EOF
