apiVersion: rbac.authorization.k8s.io/v1beta1 # from the first install
kind: Role
metadata:
  name: reader
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
---
# In v1alpha1 the user "*" was everyone who had signed in.
apiVersion: rbac.authorization.k8s.io/v1alpha1
kind: RoleBinding
metadata:
  name: readers
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
  - kind: ServiceAccount
    apiVersion: v1
    name: shop
    namespace: default
  - kind: User
    name: "*"
---
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: report
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: example.com/report:1}]
---
apiVersion: storage.k8s.io/v1beta1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
---
apiVersion: storage.k8s.io/v1beta1
kind: CSIDriver
metadata:
  name: disk.example.com
spec:
  attachRequired: false
---
apiVersion: scheduling.k8s.io/v1beta1
kind: PriorityClass
metadata:
  name: urgent
value: 1000
