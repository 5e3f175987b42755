apiVersion: v2
name: shop
description: A chart written for Kubernetes 1.21, whose releases a newer server leaves stuck.
version: 1.0.0
