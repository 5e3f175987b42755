budget: policy/v1beta1
group: ""
backend: {serviceName: web, servicePort: 80}
