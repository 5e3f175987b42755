"spec":
    "rules":
    -   "http":
            "paths":
            -   "backend":
                    "servicePort": 1 # overridden below
                    "servicePort": 80

                    # Its name comes last.
                    "serviceName": "web"
"kind": "Ingress"
"apiVersion": "extensions/v1beta1"
