cat <<EOF | sed "s/serviceName: blue/serviceName: green/" | kubectl apply -f -
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: blue}
spec:
  backend:
    serviceName: blue
    servicePort: 80
EOF
cat <<EOF | sed 3d | kubectl apply -f -
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: red}
spec:
  backend:
    serviceName: red
    servicePort: 80
EOF
cat <<EOF | sed "s/_APP_/$1/g" | kubectl apply -f -
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: _APP_}
spec:
  backend:
    serviceName: plain
    servicePort: 80
EOF
