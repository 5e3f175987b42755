{{ include "x" (dict "root" .) }}
