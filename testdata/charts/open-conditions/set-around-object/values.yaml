names: [a]
