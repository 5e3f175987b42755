apiVersion: v2
name: service-port
version: 1.0.0
