{{- $file := "files/fixed.txt" }}
{{ .Files.Get $file }}
