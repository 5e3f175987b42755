resources: [web.yaml]
namespace: test
patchesJson6902:
  - target: {group: extensions, version: v1beta1, kind: Deployment, name: web, namespace: live}
    patch: |
      - {op: add, path: /spec/template/metadata/labels/stage, value: live}
