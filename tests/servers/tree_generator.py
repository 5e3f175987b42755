"""Seeded kustomize trees: a base, and the overlays, components, and Flux and Argo CD objects that build on it.

The name of each object holds the name of its tree, so that one run of kustomize can build many trees.
"""

from __future__ import annotations

import json
import re
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random

import yaml

import tree_objects
from lab import Object
from tree_objects import Specimen, nested, operation

TREE_NAME = re.compile(r"t\d{5}")


@dataclass
class Tree:
    name: str
    files: dict[str, str] = field(default_factory=dict)
    builds: list[str] = field(default_factory=list)
    """The folders that kustomize can build."""
    carriers: dict[str, str] = field(default_factory=dict)
    """The file of each Flux or Argo CD object, with the folder that it deploys."""
    features: set[str] = field(default_factory=set)


@dataclass
class Member:
    """An object, as the layers so far have left it. It only has to be near enough for most targets to hit."""

    specimen: Specimen
    names: list[str]
    namespaces: list[str]
    labels: dict[str, str]
    annotations: dict[str, str]

    @property
    def can_be_renamed(self) -> bool:
        return self.specimen.kind != "CustomResourceDefinition"


def generate(seed: int, number: int) -> Tree:
    """The same seed and number give the same tree."""
    random = Random(f"{seed}/{number}")
    tree = Tree(f"t{number:05}")
    base = _Layer(random, tree, "base", [])
    base.add_resources()
    if random.random() < 0.03:
        base.add_chart()
    base.change(random.choice([0, 0, 1, 2]))
    base.write_kustomization()
    below = base
    if random.random() < 0.3:
        below = base.overlay("middle")
        below.change(random.randint(1, 2))
        below.write_kustomization()
    for folder in ["live", "test"][: random.randint(1, 2)]:
        top = below.overlay(folder)
        if random.random() < 0.25:
            top.write_carrier(below.folder)
        else:
            top.change(random.randint(1, 3))
            top.write_kustomization()
    return tree


class _Layer:
    def __init__(self, random: Random, tree: Tree, folder: str, members: list[Member]) -> None:
        self.random = random
        self.tree = tree
        self.folder = folder
        self.members = members
        self.keys: Object = {}

    def overlay(self, folder: str) -> _Layer:
        layer = _Layer(self.random, self.tree, folder, deepcopy(self.members))
        layer.add("resources", f"../{self.folder}")
        return layer

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, *features: str) -> str:
        """One of several ways to do something, which the tree is then known to have."""
        feature = self.random.choice(features)
        self.tree.features.add(feature)
        return feature

    def add(self, key: str, entry: object) -> None:
        self.keys.setdefault(key, []).append(entry)

    def text(self, data: object) -> str:
        # Going through JSON parts the values that are shared, which would be written as aliases.
        flow = None if self.chance(0.2) else False
        return yaml.safe_dump(json.loads(json.dumps(data)), sort_keys=False, default_flow_style=flow, width=200)

    def file(self, data: object) -> str:
        is_json = isinstance(data, list) and self.chance(0.2)
        name = f"part{len(self.tree.files)}.{'json' if is_json else 'yaml'}"
        self.tree.files[f"{self.folder}/{name}"] = json.dumps(data, indent=2) if is_json else self.text(data)
        return name

    def write_kustomization(self) -> None:
        self.tree.files[f"{self.folder}/kustomization.yaml"] = self.text(self.keys)
        if "kind" not in self.keys:
            self.tree.builds.append(self.folder)

    def new_member(self, specimen: Specimen, name: str) -> Object:
        if specimen.kind == "CustomResourceDefinition":
            name += ".example.com"
        namespaces = ["shop"] if specimen.is_namespaced and self.chance(0.15) else []
        labels = {"role": self.random.choice(["front", "back"])}
        self.members.append(Member(specimen, [name], namespaces, dict(labels), {}))
        metadata = {"name": name, **({"namespace": "shop"} if namespaces else {}), "labels": labels}
        return {"apiVersion": specimen.api, "kind": specimen.kind, "metadata": metadata, **specimen.body}

    def add_resources(self) -> None:
        makers = self.random.choices(list(tree_objects.MAKERS), list(tree_objects.MAKERS.values()), k=2)
        for make, word in zip(makers[: self.random.randint(1, 2)], ["web", "api"], strict=False):
            name = f"{word}-{self.tree.name}"
            self.add("resources", self.file(self.new_member(make(self.random, name), name)))
        if self.chance(0.3):
            name = f"web-{self.tree.name}"
            self.add("resources", self.file(self.new_member(tree_objects.service(name), name)))

    def add_chart(self) -> None:
        self.pick("helmCharts")
        name = f"chart-{self.tree.name}"
        make = self.random.choice([tree_objects.ingress, tree_objects.workload])
        template = self.text(self.new_member(make(self.random, name), name))
        description = self.text({"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
        for path, text in (("Chart.yaml", description), ("values.yaml", "{}\n"), ("templates/object.yaml", template)):
            self.tree.files[f"{self.folder}/charts/shop/{path}"] = text
        self.add("helmCharts", {"name": "shop", "releaseName": "shop"})

    def change(self, count: int) -> None:
        """Makes some changes, in the order in which kustomize applies them."""
        weights = {
            self.add_component: 2,
            self.patch: 12,
            self.rename_by_patch: 1,
            self.set_namespace: 2,
            self.wrap_names: 2,
            self.label: 4,
            self.patch_late: 2,
            self.replace: 3,
            self.transform: 3,
            self.configure: 1,
        }
        chosen = self.random.choices(list(weights), list(weights.values()), k=count)
        for change in sorted(chosen, key=list(weights).index):
            change()

    def member(self) -> Member:
        return self.random.choice(self.members)

    def version_of(self, member: Member) -> Object:
        way = self.pick(*["no version"] * 8, *["group and version"] * 5, "group", "version", "version pattern")
        api = member.specimen.api
        if self.chance(0.03):
            self.pick("new version")
            api = member.specimen.successor
        group, _, version = api.rpartition("/")
        fields = {"group": group, "version": "v.*" if way == "version pattern" else version}
        return {key: value for key, value in fields.items() if value and key in way and way != "no version"}

    def target(self, member: Member) -> Object:
        target = self.version_of(member) | {"kind": member.specimen.kind}
        way = self.pick("kind", "name", "name", "name pattern", "labelSelector", "annotationSelector", "namespace")
        if way == "name":
            target["name"] = self.random.choice(member.names)
        elif way == "name pattern":
            name = member.names[-1]
            target["name"] = self.random.choice([name.replace("-", "."), f"{name[:5]}.*", f"other|{name}"])
        elif way == "namespace":
            target["namespace"] = self.random.choice(member.namespaces or ["default"])
        elif pairs := {"labelSelector": member.labels, "annotationSelector": member.annotations}.get(way):
            key, value = list(pairs.items())[-1]
            target[way] = self.random.choice([f"{key}={value}", f"{key} in (x, {value})", key, f"{key}!=x,!absent"])
        return target

    def merge_patch(self, member: Member) -> Object:
        specimen = member.specimen
        metadata = {"name": self.random.choice(member.names[:1] + member.names[-1:])}
        if member.namespaces and (len(member.names) == 1 or metadata["name"] == member.names[-1]):
            metadata["namespace"] = member.namespaces[-1]
        body = self.random.choice(specimen.merges) if specimen.merges else {}
        return {"apiVersion": specimen.api, "kind": specimen.kind, "metadata": metadata, **body}

    def patch_entry(self, *, may_be_file: bool = True) -> Object:
        member = self.member()
        way = self.pick("JSON patch", "JSON patch", "merge patch", "merge patch with a target")
        patch = self.random.choice(member.specimen.operations) if way == "JSON patch" else self.merge_patch(member)
        entry: Object = {} if way == "merge patch" else {"target": self.target(member)}
        if may_be_file and self.pick("patch in a file", "inline patch") == "patch in a file":
            return entry | {"path": self.file(patch)}
        return entry | {"patch": self.text(patch)}

    def patch(self) -> None:
        if self.chance(0.2):
            self.pick("patchesStrategicMerge")
            patch = self.merge_patch(self.member())
            self.add("patchesStrategicMerge", self.file(patch) if self.chance(0.8) else self.text(patch))
        else:
            self.add("patches", self.patch_entry())

    def patch_late(self) -> None:
        self.pick("patchesJson6902")
        member = self.member()
        target = self.version_of(member) | {"kind": member.specimen.kind, "name": member.names[-1]}
        path = self.file(self.random.choice(member.specimen.operations))
        self.add("patchesJson6902", {"target": target, "path": path})

    def rename_by_patch(self) -> None:
        member = self.member()
        if not member.can_be_renamed:
            return
        name = f"new-{member.names[-1]}"
        entry: Object = {"target": {"kind": member.specimen.kind, "name": member.names[-1]}}
        if self.pick("rename by JSON patch", "allowNameChange") == "allowNameChange":
            patch = {"apiVersion": member.specimen.api, "kind": member.specimen.kind, "metadata": {"name": name}}
            entry |= {"patch": self.text(patch), "options": {"allowNameChange": True}}
        else:
            entry["patch"] = self.text(operation("replace", "/metadata/name", name))
        self.add("patches", entry)
        member.names.append(name)

    def add_component(self) -> None:
        self.pick("component")
        component = _Layer(self.random, self.tree, f"{self.folder}-part{len(self.tree.files)}", self.members)
        component.keys = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
        component.change(1)
        component.write_kustomization()
        self.add("components", f"../{component.folder}")

    def note_namespace(self, namespace: str) -> str:
        for member in self.members:
            member.namespaces += [namespace] * member.specimen.is_namespaced
        return namespace

    def note_wrapping(self, prefix: str, suffix: str) -> None:
        for member in self.members:
            member.names += [f"{prefix}{member.names[-1]}{suffix}"] * member.can_be_renamed

    def note_pairs(self, key: str, *, are_labels: bool) -> dict[str, str]:
        pairs = {key: self.folder}
        for member in self.members:
            (member.labels if are_labels else member.annotations).update(pairs)
        return pairs

    def set_namespace(self) -> None:
        self.pick("namespace set")
        self.keys["namespace"] = self.note_namespace(self.folder)

    def wrap_names(self) -> None:
        key = self.pick("namePrefix", "nameSuffix")
        if key not in self.keys:
            self.keys[key] = "p-" if key == "namePrefix" else "-s"
            self.note_wrapping(*(("p-", "") if key == "namePrefix" else ("", "-s")))

    def label(self) -> None:
        key = self.pick("commonLabels", "labels", "commonAnnotations")
        if key == "labels":
            reach = self.random.choice([{}, {"includeSelectors": True}, {"includeTemplates": True}])
            self.add(key, {"pairs": self.note_pairs("stage", are_labels=True), **reach})
        else:
            self.keys[key] = self.note_pairs("team", are_labels=key == "commonLabels")

    def replacement(self) -> Object:
        """It takes its value from an object, or from a generated ConfigMap, which kubelift cannot see."""
        source, member = self.member(), self.member()
        origin = self.pick("replacement from a name", "replacement from a field", "replacement from a generator")
        selector = self.version_of(source) | {"kind": source.specimen.kind, "name": source.names[0]}
        value = source.names[-1]
        if origin == "replacement from a field" and source.specimen.strings:
            selector["fieldPath"], value = source.specimen.strings[0], source.names[0]
        elif origin == "replacement from a generator":
            name, value = (
                f"settings{len(self.keys.get('configMapGenerator', []))}-{self.folder}-{self.tree.name}",
                "blue",
            )
            self.add("configMapGenerator", {"name": name, "literals": [f"colour={value}"]})
            selector = {"kind": "ConfigMap", "name": name, "fieldPath": "data.colour"}
        target: Object = {"select": self.version_of(member) | {"kind": member.specimen.kind}}
        if self.chance(0.2):
            self.pick("reject")
            target["reject"] = [self.random.choice([{"name": self.member().names[0]}, {"labelSelector": "role=back"}])]
        if member.specimen.strings and self.chance(0.6):
            target["fieldPaths"] = [self.random.choice(member.specimen.strings)]
        else:
            self.pick("label from a replacement")
            target |= {"fieldPaths": ["metadata.labels.copied"], "options": {"create": True}}
            member.labels["copied"] = value
        return {"source": selector, "targets": [target]}

    def replace(self) -> None:
        replacement = self.replacement()
        self.add("replacements", {"path": self.file(replacement)} if self.chance(0.3) else replacement)

    def field_spec(self) -> Object:
        member = self.member()
        path = re.sub(r"\.(\d+|\*)", "", self.random.choice(member.specimen.strings or ["spec.absent"]))
        kind = {} if self.chance(0.1) else {"kind": member.specimen.kind}
        version = {key: value for key, value in self.version_of(member).items() if "*" not in value}
        return version | kind | {"path": path.replace(".", "/")}

    def transform(self) -> None:
        kinds = ["Patch", "Patch", "Label", "Annotations", "Namespace", "Prefix", "Replacement"]
        kind = self.pick(*(f"{kind}Transformer" for kind in kinds))
        transformer: Object = {"apiVersion": "builtin", "kind": kind, "metadata": {"name": f"n{len(self.tree.files)}"}}
        if kind == "PatchTransformer":
            transformer |= self.patch_entry()
        elif kind == "LabelTransformer":
            specs: list[Object] = [{"path": "metadata/labels", "create": True}]
            for path in ["spec/template/metadata/labels", "spec/selector/matchLabels"][: self.random.randint(0, 2)]:
                specs.append({"kind": "Deployment", "path": path, "create": True})
            transformer |= {"labels": self.note_pairs("tier", are_labels=True), "fieldSpecs": specs}
        elif kind == "AnnotationsTransformer":
            transformer["annotations"] = self.note_pairs("owner", are_labels=False)
            transformer["fieldSpecs"] = [{"path": "metadata/annotations", "create": True}]
        elif kind == "NamespaceTransformer":
            transformer["metadata"]["namespace"] = self.note_namespace("moved")
        elif kind == "PrefixTransformer":
            transformer |= {"prefix": "x-", "fieldSpecs": [{"path": "metadata/name"}, self.field_spec()]}
            self.note_wrapping("x-", "")
        else:
            transformer["replacements"] = [self.replacement()]
        if self.chance(0.05):
            self.pick("inline transformer")
            self.add("transformers", self.text(transformer))
        else:
            self.add("transformers", self.file(transformer))

    def configure(self) -> None:
        self.pick("configurations")
        self.add("configurations", self.file({"namePrefix": [self.field_spec()]}))
        if "namePrefix" not in self.keys:
            self.keys["namePrefix"] = "c-"
            self.note_wrapping("c-", "")

    def write_carrier(self, deployed: str) -> None:
        kind = self.pick("Flux", "Flux", "Application", "Application sources", "ApplicationSet")
        if self.chance(0.2):
            self.add_component()
        options = {key: value for key, value in self.keys.items() if key == "components"}
        options["patches"] = [self.patch_entry(may_be_file=False) for _ in range(self.random.randint(1, 2))]
        path = f"{self.tree.name}/{deployed}"
        if kind != "Flux" and self.chance(0.2):
            options |= {"commonLabels": {"cluster": "east"}, "labelWithoutSelector": self.chance(0.5)}
        source = {"repoURL": "https://example.com/shop.git", "path": path, "kustomize": options}
        api, spec = "argoproj.io/v1alpha1", {"sources": [source]} if "sources" in kind else nested("source", source)
        if kind == "Flux":
            api, kind = "kustomize.toolkit.fluxcd.io/v1", "Kustomization"
            spec = {"path": f"./{path}", "sourceRef": {"kind": "GitRepository", "name": "shop"}, **options}
        elif kind == "ApplicationSet":
            source["path"], generator = self.random.choice(
                [
                    ("{{path}}", nested("git.directories", [{"path": f"{path[:-2]}*e"}])),
                    (f"{self.tree.name}/{{{{ .folder }}}}", nested("list.elements", [{"folder": deployed}])),
                    (f"{path}{{{{metadata.labels.variant}}}}", {"clusters": {}}),
                ]
            )
            spec = {"generators": [generator], "template": {"spec": spec}}
        carrier = {"apiVersion": api, "kind": kind.split()[0], "metadata": {"name": self.folder}, "spec": spec}
        self.tree.files[f"clusters/{self.folder}.yaml"] = self.text(carrier)
        self.tree.carriers[f"clusters/{self.folder}.yaml"] = deployed
