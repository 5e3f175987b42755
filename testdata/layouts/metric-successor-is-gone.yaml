groups:
  - name: storage
    rules:
      - record: cluster:objects:sum
        expr: sum by (resource) (etcd_object_counts)
