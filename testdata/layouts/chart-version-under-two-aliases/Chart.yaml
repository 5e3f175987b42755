apiVersion: v2
name: chart-version-under-two-aliases
version: 1.0.0
dependencies:
  - {name: job, alias: daily}
  - {name: job, alias: weekly}
