# args: --target 1.37 --unsafe-fixes
kubelet --feature-gates={{ gates | replace(",TTLAfterFinished=true,", ",") }},CSIMigration=true
# kubelift: ignore[flag]
kubelet --v=2 \
  --network-plugin=cni
