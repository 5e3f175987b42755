{{ .Files.Get "files/nightly.manifest" }}
