a: {enabled: true, tls: {enabled: false}}
