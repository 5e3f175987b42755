overridden:
  type: Recreate
