#!/bin/bash
G=TTLAfterFinished=true
ssh n kubelet --feature-gates "$G" --v=2
