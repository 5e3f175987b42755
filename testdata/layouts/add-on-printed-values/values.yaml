timeout: 90s
engine: v2
