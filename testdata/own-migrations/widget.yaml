apiVersion: acme.example.com/v1
kind: Widget
metadata:
  name: blue
spec:
  parts:
    - name: lid
      colour: blue
