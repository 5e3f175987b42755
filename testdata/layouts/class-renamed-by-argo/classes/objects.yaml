apiVersion: storage.k8s.io/v1beta1
kind: StorageClass
metadata: {name: local}
provisioner: example.com/local
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cache}
spec:
  storageClassName: local
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
