parallel: false
