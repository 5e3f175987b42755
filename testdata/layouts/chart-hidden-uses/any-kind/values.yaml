workload: StatefulSet
