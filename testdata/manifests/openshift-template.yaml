apiVersion: template.openshift.io/v1
kind: Template
metadata:
  name: shop
parameters:
  - {name: NAME, value: shop}
  - {name: REPLICAS, value: "2"}
objects:
  - apiVersion: extensions/v1beta1
    kind: Deployment
    metadata:
      name: ${NAME}
    spec:
      replicas: ${{REPLICAS}} # double braces give a number
      template:
        metadata:
          labels:
            app: ${NAME}
        spec:
          containers:
            - name: shop
              image: example.com/shop:1.4
