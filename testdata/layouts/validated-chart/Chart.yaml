apiVersion: v2
name: validated
version: 1.0.0
