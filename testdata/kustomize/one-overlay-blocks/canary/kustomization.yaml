resources: [../base]
labels:
  # This label was part of the selector that the server made.
  - {pairs: {track: canary}, includeTemplates: true}
