#!/bin/sh
kube-scheduler --leader-elect-resource-lock configmapsleases --v=2 &
kube-controller-manager --leader-elect-resource-lock=endpoints
