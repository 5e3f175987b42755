#!/bin/bash
set -euo pipefail
A=(--container-runtime=remote)
kubelet "${A[@]}"
