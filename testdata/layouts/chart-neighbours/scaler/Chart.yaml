apiVersion: v2
name: scaler
version: 1.0.0
