# Held: DynamicResources would reserve what it has not prepared.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      preFilter: {disabled: [{name: "*"}]}
      filter: {disabled: [{name: "*"}]}
---
# Held: the plugin still runs at its other points.
apiVersion: kubescheduler.config.k8s.io/v1beta3
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      reserve: {disabled: [{name: VolumeBinding}]}
---
# Held: the weight is over the new limit.
apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      score:
        disabled: [{name: NodeResourcesLeastAllocated}]
        enabled: [{name: RequestedToCapacityRatio}]
    pluginConfig:
      - name: RequestedToCapacityRatio
        args:
          shape: [{utilization: 0, score: 0}, {utilization: 100, score: 10}]
          resources: [{name: cpu, weight: 500}]
---
# Held: one sorter, written in two ways.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      queueSort: {enabled: [{name: Own}], disabled: [{name: "*"}]}
  - schedulerName: b
    plugins:
      queueSort: {enabled: [{name: Own}], disabled: [{name: PrioritySort}]}
---
# Moves: the default sorter goes unsaid.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      queueSort: {enabled: [{name: PrioritySort}]}
  - schedulerName: b
---
# Moves: nothing is left that needs what is disabled.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      preFilter: {disabled: [{name: NodePorts}, {name: NodeResourcesFit}, {name: PodTopologySpread}, {name: InterPodAffinity}]}
      filter: {disabled: [{name: NodePorts}, {name: NodeResourcesFit}, {name: PodTopologySpread}, {name: InterPodAffinity}]}
      postFilter: {disabled: [{name: "*"}]}
      preScore: {disabled: [{name: "*"}]}
      score: {disabled: [{name: "*"}]}
---
# Moves: arguments that nothing read go.
apiVersion: kubescheduler.config.k8s.io/v1beta3
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    pluginConfig:
      - name: SelectorSpread
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated
            requestedToCapacityRatio:
              shape: [{utilization: 0, score: 0}]
---
# Moves: the scorers outlive filters that are off.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: a
    plugins:
      preFilter: {disabled: [{name: NodeResourcesFit}, {name: PodTopologySpread}, {name: InterPodAffinity}]}
      filter: {disabled: [{name: NodeResourcesFit}, {name: PodTopologySpread}, {name: InterPodAffinity}]}
