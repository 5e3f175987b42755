selector: {}
