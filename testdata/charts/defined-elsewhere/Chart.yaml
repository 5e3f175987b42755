apiVersion: v2
name: defined-elsewhere
version: 1.0.0
