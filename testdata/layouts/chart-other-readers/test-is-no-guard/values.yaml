strategy: {}
"on": true
