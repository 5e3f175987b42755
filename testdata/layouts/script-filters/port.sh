cat >ingress.yaml.in <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: web}
spec:
  backend:
    serviceName: web
    servicePort: __WEB_PORT__
EOF
printf 'apiVersion: %s\nkind: CronJob\n' batch/v1beta1 | kubectl apply -f -
