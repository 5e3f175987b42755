apiVersion: v2
name: render-empty
version: 1.0.0
