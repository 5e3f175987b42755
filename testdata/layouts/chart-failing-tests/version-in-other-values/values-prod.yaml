api: policy/v1beta1
