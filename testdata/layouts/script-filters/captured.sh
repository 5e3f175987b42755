manifest=$(cat <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: blue}
spec:
  backend:
    serviceName: blue
    servicePort: 80
EOF
)
echo "${manifest/servicePort: 80/servicePort: 81}" | kubectl apply -f -
