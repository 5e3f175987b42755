onHost: false
exposed: true
zone: UTC
modes: [ReadWriteOnce]
