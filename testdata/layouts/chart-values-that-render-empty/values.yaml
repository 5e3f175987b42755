selector:
updates:
  type: "{{ .Values.mode }}"
