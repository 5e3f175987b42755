# args: --target 1.37 --deprecated
apiVersion: kubectl.config.k8s.io/v1beta1
kind: Preference
credentialPluginAllowlist:
  - name: a
  - name: b # kubelift: ignore[field/kuberc-allowlist]
