---
{
  apiVersion: "apiextensions.k8s.io/v1beta1",
  kind: "CustomResourceDefinition",
  metadata: {
    name: "gears.example.com",
  },
  spec: {
    group: "example.com",
    # The only version.
    version: "v1",
    names: {
      kind: "Gear",
      plural: "gears",
    },
  },
}
