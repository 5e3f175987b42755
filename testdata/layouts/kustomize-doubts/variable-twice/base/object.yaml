apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: variable-twice
spec:
  template:
    metadata:
      labels:
        app: variable-twice
    spec:
      volumes:
        - name: cache
          emptyDir: {}
      containers:
        - name: app
          image: example.com/app:1
          env:
            - {name: MODE, value: a}
            - {name: LOG, value: $(MODE).log}
            - {name: MODE, value: b}
