apiVersion: v2
name: job
version: 1.0.0
