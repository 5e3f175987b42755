apiVersion: v2
name: lines-in-helpers
version: 1.0.0
