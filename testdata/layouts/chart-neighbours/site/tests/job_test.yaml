templates: [templates/job.yaml]
tests:
  - asserts:
      - containsDocument: {apiVersion: batch/v1beta1, kind: CronJob}
