web:
  strategy: {}
api:
  strategy: {}
agent:
  strategy:
