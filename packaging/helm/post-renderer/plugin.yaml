# Helm 4 takes a post-renderer only as a plugin; Helm 3 runs kubelift directly and rejects this file.
#
#   helm plugin install packaging/helm/post-renderer
#   helm install NAME CHART --post-renderer kubelift-post-renderer --post-renderer-args --target=1.37
#
# kubelift must be on PATH. KUBELIFT_TARGET can stand in for the argument.
apiVersion: v1
name: kubelift-post-renderer
version: 0.1.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: kubelift
      args: [fix, --exit-zero, "-"]
