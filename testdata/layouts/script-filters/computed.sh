kubectl apply -f - <<EOF
apiVersion: ${BUDGET_API:-policy/v1beta1}
kind: PodDisruptionBudget
metadata: {name: web}
---
apiVersion: $SERVICE_API
kind: Service
metadata: {name: web}
EOF
