v: policy/v1beta1
