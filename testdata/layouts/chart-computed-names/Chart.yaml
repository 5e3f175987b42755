apiVersion: v2
name: computed
version: 1.0.0
