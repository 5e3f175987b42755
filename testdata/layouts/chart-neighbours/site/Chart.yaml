apiVersion: v2
name: site
version: 1.0.0
dependencies:
  - {name: scaler, alias: web, version: 1.0.0, repository: "file://../scaler"}
  - {name: shared, version: 1.x.x, repository: "https://charts.example.com"}
