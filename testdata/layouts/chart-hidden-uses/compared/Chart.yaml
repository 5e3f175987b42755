apiVersion: v2
name: compared
version: 1.0.0
