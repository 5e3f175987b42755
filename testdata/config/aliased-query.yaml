# args: --target 1.37
a:
  expr: &q kubelet_runtime_operations + kubelet_runtime_operations_errors + kubelet_runtime_operations + container_cpu_load_average_10s
b:
  expr: *q
