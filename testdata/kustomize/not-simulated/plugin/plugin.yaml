apiVersion: example.test/v1
kind: Rewriter
metadata: {name: hosts}
