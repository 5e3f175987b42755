apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata:
  name: batch
spec:
  type: Limited
  limited:
    assuredConcurrencyShares: 15 # half the default
    limitResponse:
      type: Reject
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: FlowSchema
metadata:
  name: batch
spec:
  priorityLevelConfiguration: {name: batch}
  rules:
    - subjects:
        - {kind: Group, group: {name: batch-jobs}}
      nonResourceRules:
        - {verbs: [get], nonResourceURLs: [/metrics]}
---
# Zero stood for the default of 30; in v1 it means zero.
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata:
  name: zero-shares
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 0
    limitResponse: {type: Reject}
