b: x
