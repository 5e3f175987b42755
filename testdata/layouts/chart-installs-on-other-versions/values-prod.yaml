web: apps/v1
explicit: apps/v1
fallback: apps/v1
tested: apps/v1
