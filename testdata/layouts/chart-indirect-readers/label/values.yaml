commit: abc
image:
  digest: x
