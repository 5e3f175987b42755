web: 8080
admin: |
  9090
pathType:
rollout: Recreate
strategy:
  type: "{{ .Values.rollout }}"
