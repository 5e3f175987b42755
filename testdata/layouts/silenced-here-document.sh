#!/bin/sh
# kubelift: ignore[api]
kubectl apply -f - <<END
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: silenced}
END
kubectl apply -f - <<END
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: fixed}
END
