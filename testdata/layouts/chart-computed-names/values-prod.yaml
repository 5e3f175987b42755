group: widgets.k8s.io
second: a
hosts: [example.com, "*.example.com"]
