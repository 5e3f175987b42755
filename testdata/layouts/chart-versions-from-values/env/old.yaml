ingressApi: extensions/v1beta1
