web: extensions/v1beta1
explicit: extensions/v1beta1
alone: extensions/v1beta1
agents:
- {name: a, api: extensions/v1beta1}
- {name: b, api: apps/v1}
