{{ include "ing" (dict "Values" .Values.web) }}
