kube-apiserver \
  --feature-gates=SampleAlpha=false,SampleBeta=true,SampleLocked=false,SampleDeprecated=true \
  --sample-port=0 \
  --sample-old=7 \
  --sample-manual=on \
  --enable-admission-plugins=NodeRestriction,SamplePlugin
kube-controller-manager --controllers=bootstrapsigner,sample-controller
kube-scheduler --feature-gates=SampleRemoved=true
kubelet --sample-switch word
