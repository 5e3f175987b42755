#!/bin/bash
ssh node sudo /etc/eks/bootstrap.sh prod --kubelet-extra-args "--container-runtime=remote" --use-max-pods false
