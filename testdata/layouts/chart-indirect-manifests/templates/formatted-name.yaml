{{ .Files.Get (printf "files/budget-%s.txt" .Values.size) }}
