app: site
