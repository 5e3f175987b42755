# args: --target 1.34 --validate
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {public: yes}
spec:
  replicas: "2"
  selector: {matchLabels: {app: web}}
  template:
    spec:
      resource: {}
      terminationGracePeriodSeconds: ${GRACE}
      containers:
        - image: web
          imagePullPolicy: always
          args: [--port, 80]
          env: {A: b}
          resources:
            limits: {memory: 2GB, cpu: 0.5}
          livenessProbe:
            httpGet:
              port: http
              httpHeaders: [{name: X-Empty}]
status:
  conditions: [{}]
---
apiVersion: v1
kind: Secret
metadata: {name: login, creationTimestamp: ""}
data:
  user: YWRh
  greeting: hello
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Lamp, plural: lamps}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [watts, colour]
              properties:
                watts: {type: integer}
                colour: {type: string, default: white}
                socket: {type: string, enum: [E14, E27]}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Lamp
metadata: {name: desk}
spec:
  wats: 40
  socket: GU10
  extra: {anything: 1}
