apiVersion: v2
name: any-kind
version: 1.0.0
