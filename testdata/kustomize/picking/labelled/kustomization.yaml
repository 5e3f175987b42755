Resources: [../base]
Patches:
  - target: {group: extensions, version: v1beta1, name: shop., labelSelector: "tier=web,!canary"}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: live.test}
