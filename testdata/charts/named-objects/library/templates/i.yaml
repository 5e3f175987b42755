{{ include "ing" . }}
