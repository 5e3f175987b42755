mode: b
