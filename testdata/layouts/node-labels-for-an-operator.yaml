# args: --target 1.34 --deprecated --unsafe-fixes
apiVersion: example.com/v1
kind: Search
metadata:
  name: logs
spec:
  nodeSelector:
    beta.kubernetes.io/os: linux
  pools:
    - podTemplate:
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: failure-domain.beta.kubernetes.io/zone
