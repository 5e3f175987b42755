# A fix can span files, so each hook runs as one process.
- id: kubelift-check
  name: kubelift check
  description: Report what breaks on the target Kubernetes.
  entry: kubelift check
  language: rust
  files: &files |
    (?xi)
    \.(ya?ml|kyaml|json|tpl|tmpl|gotmpl|tftpl|j2|jinja2?|conf|cfg|kubeconfig|kuberc|service|env|sh|bash|bu|rules|tgz)
    (\.(in|template|erb|envsubst))?$
    | (^|/)(Kustomization|kubeconfig|kuberc|user-data)$
    | (^|/)(default|sysconfig)/(kubelet|kube-[a-z-]+)$
  require_serial: true
- id: kubelift-fix
  name: kubelift fix
  description: Rewrite what breaks on the target Kubernetes. Needs a target, in args or in kubelift.toml.
  entry: kubelift fix
  language: rust
  files: *files
  exclude: (^|/)(vendor|node_modules|\.terraform|\.terragrunt-cache)/
  require_serial: true
