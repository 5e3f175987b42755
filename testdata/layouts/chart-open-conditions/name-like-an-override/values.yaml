apiVersionProxy: {enabled: false}
