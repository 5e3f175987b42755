api: ""
