resources: [claim.yaml]
configurations: [fields.yaml]
