b: "v{{ .Chart.Version }}"
