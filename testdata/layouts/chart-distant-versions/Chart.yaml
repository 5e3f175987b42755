apiVersion: v2
name: chart-distant-versions
version: 1.0.0
annotations:
  batch: batch/v1beta1
