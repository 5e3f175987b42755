resources: [ingress.yaml]
configurations: [fields.yaml]
transformers: [host.yaml]
vars:
  - name: BACKEND
    objref: {apiVersion: extensions/v1beta1, kind: Ingress, name: shop}
    fieldref: {fieldpath: "spec.rules[0].http.paths[0].backend.serviceName"}
