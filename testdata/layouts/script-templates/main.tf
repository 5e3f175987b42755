// The cluster's own jobs.
resource "kubectl_manifest" "both" {
  yaml_body = <<-EOT
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: Role
    metadata:
      name: ${var.name}
    ---
    apiVersion: networking.k8s.io/v1beta1
    kind: Ingress
    metadata:
      name: web
    spec:
      backend:
        serviceName: ${lookup(var.services, "web")}
        servicePort: 80
  EOT
}

resource "kubernetes_manifest" "budget" {
  manifest = { apiVersion = "policy/v1beta1", kind = "PodDisruptionBudget" }
}
