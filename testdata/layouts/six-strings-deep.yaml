apiVersion: v1
kind: ConfigMap
metadata: {name: deep}
data:
  data: |
    data: |
      data: |
        data: |
          data: |
            data: |
              apiVersion: batch/v1beta1
              kind: CronJob
              metadata: {name: a}
