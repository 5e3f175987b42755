"""Objects for generated kustomize trees, with the patches and field paths that suit each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from lab import Object

Operation = dict[str, Any]

_PORTS: list[int | str] = [80, 82, "http"]


@dataclass
class Specimen:
    """An object, and what a kustomization could say about it."""

    api: str
    kind: str
    body: Object
    successor: str
    """The version that it moves to; its own if it stays."""
    operations: list[list[Operation]] = field(default_factory=list)
    merges: list[Object] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    """The dotted paths of fields that hold a name."""
    is_namespaced: bool = True


def nested(path: str, value: object) -> Object:
    """`{"a": {"b": value}}` for `a.b`."""
    first, _, rest = path.partition(".")
    return {first: nested(rest, value) if rest else value}


def operation(verb: str, path: str, value: object = None) -> list[Operation]:
    return [{"op": verb, "path": path} | ({} if verb == "remove" else {"value": value})]


def sometimes(random: Random, chance: float, fields: Object) -> Object:
    return fields if random.random() < chance else {}


def ingress(random: Random, name: str) -> Specimen:
    successor = "networking.k8s.io/v1"
    api = random.choices(["extensions/v1beta1", "networking.k8s.io/v1beta1", successor], [4, 5, 1])[0]
    is_old = api != successor

    def backend(service: str, port: int | str) -> Object:
        if is_old:
            return {"serviceName": service, "servicePort": port}
        return {"service": {"name": service, "port": {"number" if isinstance(port, int) else "name": port}}}

    def path(prefix: str, service: str) -> Object:
        path_type = {} if is_old else {"pathType": "Prefix"}
        return {"path": prefix, **path_type, "backend": backend(service, random.choice(_PORTS))}

    def rule(host: str, service: str) -> Object:
        return {"host": host, "http": {"paths": [path("/", service), path("/api", "api")]}}

    default = "backend" if is_old else "defaultBackend"
    service = "serviceName" if is_old else "service/name"
    first = "/spec/rules/0/http/paths/0"
    spec = {"rules": [rule("shop.example.com", name)], **sometimes(random, 0.4, {default: backend(name, 80)})}
    operations = [
        operation("replace", f"{first}/backend/{service}", "live"),
        operation("replace", f"/spec/rules/0/http/paths/-1/backend/{service}", "last"),
        operation("replace", f"{first}/backend", backend("other", 81)),
        operation("replace", "/spec/rules/0/host", "live.example.com"),
        operation("add", "/spec/rules/0/http/paths/-", path("/more", "more")),
        operation("add", "/spec/rules/-", rule("more.example.com", "more")),
        operation("add", f"/spec/{default}", backend("fallback", "http")),
        [{"op": "copy", "from": first, "path": "/spec/rules/0/http/paths/-"}],
    ]
    if is_old:
        operations.append(operation("replace", f"{first}/backend/servicePort", random.choice([8080, "web"])))
    merges = [
        nested("spec.rules", [rule("merged.example.com", "merged")]),
        nested(f"spec.{default}", backend("merged", random.choice(_PORTS))),
        nested("spec.tls", [{"secretName": "certificate"}]),
    ]
    strings = [f"spec.rules.{item}.http.paths.0.backend.{service.replace('/', '.')}" for item in ("0", "*")]
    return Specimen(api, "Ingress", {"spec": spec}, successor, operations, merges, strings)


def _pod(random: Random, name: str) -> Object:
    variables = [{"name": "MODE", "value": "base"}, {"name": "LEVEL", "value": "1"}]
    if random.random() < 0.03:
        variables.append({"name": "MODE", "value": "again"})
    ports = [{"containerPort": 80, **sometimes(random, 0.3, {"protocol": "TCP"})}]
    containers = [{"name": "app", "image": "example.com/app:1", "env": variables, "ports": ports}]
    if random.random() < 0.3:
        containers.append({"name": "proxy", "image": "example.com/proxy:1"})
    apart = {"topologyKey": "zone", "labelSelector": {"matchLabels": {"app": name}}}
    affinity = nested("affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution", [apart])
    return {
        "containers": containers,
        **sometimes(random, 0.5, {"volumes": [{"name": "cache", "emptyDir": {}}]}),
        **sometimes(random, 0.3, {"hostAliases": [{"ip": "10.0.0.1", "hostnames": ["db"]}]}),
        **sometimes(random, 0.3, {"tolerations": [{"key": "spot", "operator": "Exists"}]}),
        **sometimes(random, 0.05, affinity),
    }


def _with_pod_changes(specimen: Specimen, template: str) -> Specimen:
    pointer = "/" + template.replace(".", "/")
    app = {"name": "app", "image": "example.com/app:2"}
    ports = [{"containerPort": 80, "protocol": "TCP", "name": "http"}, {"containerPort": 53, "protocol": "UDP"}]
    pod_fields: list[Object] = [
        {"containers": [app]},
        {"containers": [app | {"env": [{"name": "MODE", "value": "live"}], "ports": ports}]},
        {"containers": [{"name": "app", "env": [{"name": "EXTRA", "value": "1"}]}]},
        {"containers": [{"name": "logs", "image": "example.com/logs:1"}]},
        {"volumes": [{"name": "scratch", "emptyDir": {}}]},
        {"volumes": []},
        {"hostAliases": [{"ip": "10.9.9.9", "hostnames": ["db"]}]},
        {"imagePullSecrets": [{"name": "registry"}]},
        {"tolerations": [{"key": "live", "operator": "Exists"}]},
        {"nodeSelector": {"pool": "live"}},
    ]
    specimen.merges += [nested(f"{template}.spec", fields) for fields in pod_fields]
    specimen.operations += [
        operation("replace", f"{pointer}/spec/containers/0/image", "example.com/app:3"),
        operation("add", f"{pointer}/spec/containers/0/args", ["--verbose"]),
    ]
    specimen.strings.append(f"{template}.spec.containers.0.name")
    return specimen


def workload(random: Random, name: str) -> Specimen:
    kind = random.choices(["Deployment", "DaemonSet", "StatefulSet"], [6, 2, 1])[0]
    lax = {"DaemonSet": ["extensions/v1beta1"], "StatefulSet": ["apps/v1beta1"]}
    without_selector = lax.get(kind, ["extensions/v1beta1", "apps/v1beta1"])
    api = random.choice([*without_selector * 3, "apps/v1beta2", "apps/v1"])
    spec: Object = {"template": {"metadata": {"labels": {"app": name}}, "spec": _pod(random, name)}}
    if api not in without_selector or random.random() < 0.5:
        spec["selector"] = {"matchLabels": {"app": name}}
    specimen = Specimen(api, kind, {"spec": spec}, "apps/v1")
    specimen.merges.append(nested("spec.template.metadata.labels.track", "stable"))
    specimen.operations.append(operation("add", "/spec/template/metadata/labels/track", "canary"))
    if kind == "Deployment":
        spec |= sometimes(random, 0.2, {"strategy": {"type": "RollingUpdate"}})
        specimen.merges += [nested("spec.strategy.type", "Recreate"), nested("spec.strategy.rollingUpdate.maxSurge", 3)]
        specimen.operations += [operation("add", "/spec/strategy", {"type": "Recreate"})]
    else:
        specimen.merges.append(nested("spec.updateStrategy.type", "RollingUpdate"))
    if kind == "StatefulSet":
        spec["serviceName"] = name
    return _with_pod_changes(specimen, "spec.template")


def cron_job(random: Random, name: str) -> Specimen:
    template = "spec.jobTemplate.spec.template"
    body = nested(f"{template}.spec", _pod(random, name) | {"restartPolicy": "Never"})
    body["spec"]["schedule"] = "@daily"
    operations = [operation("replace", "/spec/schedule", "@hourly")]
    return _with_pod_changes(Specimen("batch/v1beta1", "CronJob", body, "batch/v1", operations), template)


def autoscaler(random: Random, name: str) -> Specimen:
    api = random.choice(["autoscaling/v2beta1", "autoscaling/v2beta2"])

    def metric(resource: str, share: int) -> Object:
        old = {"targetAverageUtilization": share}
        target = old if api.endswith("1") else {"target": {"type": "Utilization", "averageUtilization": share}}
        return {"type": "Resource", "resource": {"name": resource, **target}}

    scaled = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    body = {"spec": {"scaleTargetRef": scaled, "maxReplicas": 4, "metrics": [metric("memory", 60)]}}
    share = "targetAverageUtilization" if api.endswith("1") else "target/averageUtilization"
    operations = [
        operation("replace", f"/spec/metrics/0/resource/{share}", 80),
        operation("add", "/spec/metrics/-", metric("ephemeral-storage", 50)),
    ]
    merges = [nested("spec.maxReplicas", 9), nested("spec.metrics", [metric("memory", 70)])]
    strings = ["spec.scaleTargetRef.name"]
    return Specimen(api, "HorizontalPodAutoscaler", body, "autoscaling/v2", operations, merges, strings)


def disruption_budget(random: Random, name: str) -> Specimen:
    body = {"spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": name}}}}
    operations = [operation("replace", "/spec/minAvailable", 2), operation("replace", "/spec/selector", {})]
    merges = [nested("spec.selector.matchLabels.track", "stable"), nested("spec.minAvailable", "50%")]
    strings = ["spec.selector.matchLabels.app"]
    return Specimen("policy/v1beta1", "PodDisruptionBudget", body, "policy/v1", operations, merges, strings)


def network_policy(random: Random, name: str) -> Specimen:
    body = nested("spec.podSelector", random.choice([{}, {}, {"matchLabels": {"app": name}}]))
    operations = [operation("add", "/spec/ingress", [{}])]
    merges = [nested("spec.policyTypes", ["Ingress", "Egress"])]
    return Specimen("extensions/v1beta1", "NetworkPolicy", body, "networking.k8s.io/v1", operations, merges)


def webhooks(random: Random, name: str) -> Specimen:
    def hook(host: str) -> Object:
        client = {"service": {"name": name, "namespace": "system"}}
        return {"name": f"{host}.example.com", "clientConfig": client, "sideEffects": "None"}

    operations = [operation("add", "/webhooks/0/failurePolicy", "Fail"), operation("add", "/webhooks/-", hook("added"))]
    merges = [{"webhooks": [{"name": "own.example.com", "timeoutSeconds": 5}]}, {"webhooks": [hook("merged")]}]
    group = "admissionregistration.k8s.io"
    body, strings = {"webhooks": [hook("own")]}, ["webhooks.0.clientConfig.service.name"]
    kind = "ValidatingWebhookConfiguration"
    return Specimen(f"{group}/v1beta1", kind, body, f"{group}/v1", operations, merges, strings, is_namespaced=False)


def definition(random: Random, name: str) -> Specimen:
    spec = {
        "group": "example.com",
        "names": {"kind": "Note", "plural": name},
        "scope": "Namespaced",
        "preserveUnknownFields": False,
        "versions": [{"name": "v1", "served": True, "storage": True}],
        "validation": {"openAPIV3Schema": {"type": "object"}},
    }
    client = random.choice([{"url": "https://example.com/"}, {"service": {"name": "hook", "namespace": "system"}}])
    conversion = {"strategy": "Webhook", "webhookClientConfig": client}
    operations = [operation("add", "/spec/conversion", conversion), operation("replace", "/spec/scope", "Cluster")]
    merges = [nested("spec.conversion", conversion), nested("spec.names.shortNames", ["nt"])]
    group, kind = "apiextensions.k8s.io", "CustomResourceDefinition"
    return Specimen(f"{group}/v1beta1", kind, {"spec": spec}, f"{group}/v1", operations, merges, is_namespaced=False)


def service(name: str) -> Specimen:
    """It stays as it is, and kustomize makes those that name it follow its name."""
    body = nested("spec.ports", [{"port": 80}])
    return Specimen("v1", "Service", body, "v1", [operation("add", "/spec/type", "NodePort")])


MAKERS: dict[Callable[[Random, str], Specimen], int] = {
    ingress: 12,
    workload: 12,
    cron_job: 1,
    autoscaler: 2,
    disruption_budget: 1,
    network_policy: 1,
    webhooks: 1,
    definition: 1,
}
"""Each with its weight."""
