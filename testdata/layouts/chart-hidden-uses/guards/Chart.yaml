apiVersion: v2
name: guards
version: 1.0.0
