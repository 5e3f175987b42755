resources: [../base]
commonLabels:
  team: billing
