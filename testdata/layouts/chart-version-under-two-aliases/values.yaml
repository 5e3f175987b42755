daily: {api: batch/v1beta1}
weekly: {api: batch/v1beta1}
