product: kubernetes
release: "1.9"
source: https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.9.md

admission-plugins:
  - name: GenericAdmissionWebhook
    note: It is now called ValidatingAdmissionWebhook.
