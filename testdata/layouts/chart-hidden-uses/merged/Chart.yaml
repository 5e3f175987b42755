apiVersion: v2
name: merged
version: 1.0.0
