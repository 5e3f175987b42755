apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
featureGates:
  SampleKubeadm: true
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: samples}
spec:
  groups:
    - name: samples
      rules:
        - {alert: Renamed, expr: sample_counts > 0}
        - {alert: Gone, expr: sample_legacy_seconds > 0}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: old}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {schedulerName: old-gold, containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: new}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {schedulerName: gold, containers: [{name: a, image: a}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: south, labels: {zone: south, shift: night}}}
---
{apiVersion: v1, kind: Service, metadata: {name: north, labels: {zone: north}}}
