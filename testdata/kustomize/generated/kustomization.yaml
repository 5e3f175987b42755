configMapGenerator:
  - name: hashed
    files: [job=hashed.yaml]
  - name: plain
    files: [plain.yaml]
    options: {disableNameSuffixHash: true}
