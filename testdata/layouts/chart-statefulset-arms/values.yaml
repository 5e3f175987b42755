persistent: true
zone: ""
