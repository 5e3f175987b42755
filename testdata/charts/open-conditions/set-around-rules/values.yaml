hosts: [a.b]
