kubectl apply -f - <<-EOF
	apiVersion: networking.k8s.io/v1beta1
	kind: Ingress
	metadata: {name: web}
	spec:
	  backend:
	    serviceName: web
	    servicePort: 80
	EOF
