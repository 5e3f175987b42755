"""Made-up inputs for the benchmark."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from pathlib import Path

POD = """\
  template:
    metadata:
      labels:
        app: app-NUMBER
    spec:
      serviceAccountName: app-NUMBER
      containers:
        - name: app
          image: example.com/team/app-NUMBER:1.4.2
          args: ["--listen=:8080", "--log-level=info"]
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: app-NUMBER, key: url}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
"""
SELECTOR = "  selector:\n    matchLabels:\n      app: app-NUMBER\n"
OLD_PATH = (
    "          - path: /NUMBER\n            backend:\n              serviceName: app\n              servicePort: 80\n"
)
NEW_PATH = """\
          - path: /
            pathType: Prefix
            backend:
              service: {name: app, port: {number: 80}}
"""
RULES = "spec:\n  rules:\n    - host: app-NUMBER.example.com\n      http:\n        paths:\n"


def manifest(api: str, kind: str, body: str) -> str:
    return f"apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: app-NUMBER\n  namespace: team\n{body}"


CURRENT = [
    manifest("apps/v1", "Deployment", f"spec:\n  replicas: 2\n{SELECTOR}{POD}"),
    manifest(
        "v1", "Service", "spec:\n  selector:\n    app: app-NUMBER\n  ports:\n    - {port: 80, targetPort: http}\n"
    ),
    manifest("networking.k8s.io/v1", "Ingress", RULES + NEW_PATH),
    manifest("v1", "ConfigMap", "data:\n  settings.ini: |\n" + "    retry_interval = 30\n" * 20),
    manifest("apps/v1", "StatefulSet", f"spec:\n  serviceName: app-NUMBER\n{SELECTOR}{POD}"),
    manifest("v1", "Service", "spec:\n  clusterIP: None\n  selector:\n    app: app-NUMBER\n"),
    manifest(
        "rbac.authorization.k8s.io/v1",
        "Role",
        "rules:\n  - {apiGroups: [apps], resources: [deployments], verbs: [get]}\n",
    ),
    manifest("monitoring.coreos.com/v1", "ServiceMonitor", f"spec:\n{SELECTOR}  endpoints:\n    - port: http\n"),
]
OLD_DEPLOYMENT = manifest("extensions/v1beta1", "Deployment", f"spec:\n  replicas: 2\n{POD}")
OLD_INGRESS = manifest("extensions/v1beta1", "Ingress", RULES + OLD_PATH)


def numbered(text: str, number: int) -> str:
    return text.replace("NUMBER", str(number))


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def tree(root: Path, count: int, texts: list[str]) -> Path:
    for number in range(count):
        write(
            root / str(number // 1000) / str(number // 10) / f"{number}.yaml",
            numbered(texts[number % len(texts)], number),
        )
    return root


def current_files(root: Path, count: int) -> Path:
    return tree(root, count, CURRENT)


def stream(path: Path, size: int) -> Path:
    """Ordinary documents, of which one in five needs work."""
    batch = "".join(f"---\n{text}" for text in [*CURRENT, OLD_DEPLOYMENT, OLD_INGRESS])
    with path.open("w") as file:
        for number in range(size // len(numbered(batch, 10_000))):
            file.write(numbered(batch, number))
    return path


def files(root: Path, count: int) -> Path:
    return tree(root, count, [OLD_DEPLOYMENT, OLD_INGRESS])


def documents(root: Path, count: int) -> Path:
    return write(root / "all.yaml", "---\n".join(numbered(OLD_DEPLOYMENT, number) for number in range(count)))


def findings(root: Path, count: int) -> Path:
    items = ("- " + textwrap.indent(numbered(OLD_INGRESS, number), "  ").lstrip() for number in range(count))
    return write(root / "list.yaml", "apiVersion: v1\nkind: List\nitems:\n" + "".join(items))


def overlays(root: Path, count: int) -> Path:
    write(root / "base" / "kustomization.yaml", "resources: [ingress.yaml]\n")
    write(root / "base" / "ingress.yaml", numbered(OLD_INGRESS, 0))
    patch = "[{op: replace, path: /spec/rules/0/http/paths/0/backend/serviceName, value: app-NUMBER}]"
    overlay = f"resources: [../base]\npatches:\n- target: {{version: v1beta1, kind: Ingress}}\n  patch: '{patch}'\n"
    for number in range(count):
        write(root / str(number) / "kustomization.yaml", numbered(overlay, number))
    return root


def arms(root: Path, count: int) -> Path:
    arm = "          {{- if .Values.routeNUMBER }}\n" + OLD_PATH + "          {{- end }}\n"
    write(root / "Chart.yaml", "name: arms\n")
    write(
        root / "templates" / "ingress.yaml",
        numbered(OLD_INGRESS, 0) + "".join(numbered(arm, number) for number in range(count)),
    )
    return root


SCALED: dict[str, tuple[Callable[[Path, int], Path], int]] = {
    "files": (files, 1000),
    "documents in a file": (documents, 1000),
    "findings in a document": (findings, 1000),
    "overlays on a base": (overlays, 200),
    "arms in a template": (arms, 200),
}
