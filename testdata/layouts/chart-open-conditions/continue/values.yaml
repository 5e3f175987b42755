l: [a]
