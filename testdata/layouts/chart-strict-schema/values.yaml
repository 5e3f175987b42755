flat:
  serviceName: web
  servicePort: 80
counted:
  serviceName: web
  servicePort: 80
spelt:
  serviceName: web
  servicePort: 80
plain:
  serviceName: web
  servicePort: 80
typed:
  - backend: {resource: {kind: Bucket, name: site}}
