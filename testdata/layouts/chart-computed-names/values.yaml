group: example.com
first: a
second: b
review: ""
hooks:
- name: a
- name: b
hosts: [example.com]
domain: ""
path: api
signer: kubernetes.io/legacy-unknown
