apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig:
      - name: PodTopologySpread
        args:
          defaultConstraints:
            - {maxSkew: 2, topologyKey: rack, whenUnsatisfiable: DoNotSchedule}
