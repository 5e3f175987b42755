service:
  port: 80 # a number or a name
ingress:
  enabled: true
  redirect: false
  hosts: [shop.example.com, www.example.com]
