apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      volumes:
        - name: scratch
          emptyDir: {}
      # The base has no such list, and kustomize would keep a directive in place of this one.
      imagePullSecrets:
        - name: registry
