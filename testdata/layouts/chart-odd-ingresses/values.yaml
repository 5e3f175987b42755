protocol: http
tls: false
hosts: [shop.example.com]
