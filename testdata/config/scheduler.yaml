apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
leaderElection:
  leaderElect: false
profiles:
  - schedulerName: bin-packing
    plugins:
      score:
        # Fill nodes up, so that the autoscaler can remove the rest.
        disabled:
          - name: NodeResourcesLeastAllocated
        enabled:
          - name: NodeResourcesMostAllocated
            weight: 5
---
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: default-scheduler
    pluginConfig:
      - name: InterPodAffinity
        args:
          apiVersion: kubescheduler.config.k8s.io/v1beta2
          kind: InterPodAffinityArgs
          hardPodAffinityWeight: 5
