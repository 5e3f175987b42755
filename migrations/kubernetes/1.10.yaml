product: kubernetes
release: "1.10"
source: https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.10.md

admission-plugins:
  - name: PVCProtection
    note: It is now called StorageObjectInUseProtection, and is on by default.
