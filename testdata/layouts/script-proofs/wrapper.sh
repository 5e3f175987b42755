#!/bin/bash
exec ./nsenter.sh kubelet --log-dir /x
