shared:
  type: RollingUpdate
overridden:
  type: RollingUpdate
