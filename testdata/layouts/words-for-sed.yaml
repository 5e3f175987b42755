apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: capitals
spec:
  template:
    metadata:
      labels: {app: web, commit: COMMIT_SHA}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: brackets
spec:
  template:
    metadata:
      labels: {app: web, date: "<date>"}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: pipeline
spec:
  template:
    metadata:
      labels: {app: web, build: $(Build.BuildId)}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web-BRANCH
spec:
  template:
    metadata:
      labels: {tier: API, branch: BRANCH}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: strategy
spec:
  strategy: {type: STRATEGY}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: seconds
spec:
  minReadySeconds: SECONDS
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata: {name: web}
webhooks:
  - name: web.example.com
    sideEffects: SIDE_EFFECTS
    clientConfig: {url: "https://web.example.com"}
