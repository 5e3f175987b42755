apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
metadata: {name: at-rest}
resources:
  - resources: [secrets, ingresses.extensions, ConfigMaps, secrets, "*.apps", "${MORE}"]
    providers:
      - kms: {apiVersion: v2, name: vault, endpoint: "unix:///run/kms.sock", timeOut: 3s}
      - identity: {}
---
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - name: PodNodeSelector
    file: selectors.yaml
  - name: ImagePolicyWebhook
    configuration:
      imagePolicy: {defaultAllow: true}
---
apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection:
      proxyProtocol: Direct
      type: direct
