surge:
unavailable: 0
pathType: ""
rollout: {}
