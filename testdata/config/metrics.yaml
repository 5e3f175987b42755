apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: nodes
spec:
  groups:
    - name: nodes
      rules:
        - alert: VolumeErrors # renamed
          expr: rate(volume_operation_total_errors[5m]) > 0
        - alert: HighLoad # gone, with no successor
          expr: |
            max by (pod) (container_cpu_load_average_10s) > 4
