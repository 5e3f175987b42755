selector: {}
workers:
  matchLabels:
    app: worker
