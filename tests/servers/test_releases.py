"""`kubelift release` with real Helm 3 and 4, on one cluster that moves from Kubernetes 1.21 to 1.34.

Each scenario has a namespace of its own, and a release named `shop`. The tests that take `old` must come first.
"""

from __future__ import annotations

import base64
import gzip
import json
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import yaml

from lab import TESTDATA, Cluster, Result, kubelift

OLD, NEW = "1.21.2", "1.34.3"
CHART = TESTDATA / "releases" / "shop"
PASSWORD = "correct-horse-battery"
LIVE = [
    "/apis/apps/v1/namespaces/{}/deployments/shop",
    "/apis/autoscaling/v1/namespaces/{}/horizontalpodautoscalers/shop",
    "/apis/networking.k8s.io/v1/namespaces/{}/ingresses/shop",
    "/api/v1/namespaces/{}/secrets/shop",
]
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
WIDGETS = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "widgets.example.com"},
    "spec": {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
        ],
    },
}
both_helms = pytest.mark.parametrize("major", [3, 4])


def unpack(secret: Any) -> Any:
    return json.loads(gzip.decompress(base64.b64decode(base64.b64decode(secret["data"]["release"]))))


class Shop:
    """The release `shop` of one namespace, as its owner handles it."""

    def __init__(self, lab: Lab, scenario: str, major: int = 3, driver: str = "secret") -> None:
        self.cluster, self.home, self.major, self.driver = lab.cluster, lab.home, major, driver
        self.namespace = f"{scenario}-{major}"
        self.path = f"/api/v1/namespaces/{self.namespace}/{driver}s"

    def run(self, *arguments: str | Path) -> Result:
        variables = {"KUBECONFIG": str(self.cluster.kubeconfig), "XDG_STATE_HOME": str(self.home)}
        return kubelift("release", *arguments, check=False, env=variables)

    def helm(self, *arguments: str | Path, works: bool = True) -> str:
        variables = {"HELM_DRIVER": self.driver}
        done = self.cluster.helm(self.major, *arguments, "-n", self.namespace, check=False, env=variables)
        assert (done.returncode == 0) == works, done.stdout + done.stderr
        return done.stdout if works else done.stderr

    def deploy(self, chart: Path, *flags: str, works: bool = True) -> str:
        flags = ("--install", "--create-namespace", "--set", f"password={PASSWORD}", *flags)
        return self.helm("upgrade", "shop", chart, *flags, works=works)

    def kubelift(self, status: int, *arguments: str | Path, only_stdout: bool = False) -> str:
        """Every run is also a check that the password is not shown."""
        scope = [] if arguments[0] == "restore" else ["-n", self.namespace]
        done = self.run(*arguments, *scope)
        output = done.stderr + done.stdout
        assert done.returncode == status, output
        assert PASSWORD not in output
        assert base64.b64encode(PASSWORD.encode()).decode() not in output
        return done.stdout if only_stdout else output

    def report(self, status: int, *arguments: str) -> Any:
        return json.loads(self.kubelift(status, *arguments, "--format", "json", only_stdout=True))

    def blocked(self, status: int = 1) -> set[tuple[str, int]]:
        (release,) = self.report(status, "check")["releases"]
        return {(blocked["operation"], blocked["revision"]) for blocked in release["blocked"]}

    def records(self) -> list[Any]:
        return list(self.cluster.request("GET", f"{self.path}?labelSelector=owner%3Dhelm").body["items"])

    def contents(self) -> list[Any]:
        return [(record["data"], record["metadata"]["labels"]) for record in self.records()]

    def statuses(self) -> list[str]:
        """Helm keeps each status twice, and the two must agree."""
        labels = [record["metadata"]["labels"]["status"] for record in self.records()]
        assert labels == [row["status"] for row in json.loads(self.helm("history", "shop", "-o", "json"))]
        return labels

    def live(self) -> list[Any]:
        answers = (self.cluster.request("GET", path.format(self.namespace)) for path in LIVE)
        return [answer.body for answer in answers if answer.status == 200]

    def uids(self) -> list[str]:
        uids = [live["metadata"]["uid"] for live in self.live()]
        assert len(uids) == len(LIVE)
        return uids

    def copy(self, source: Any, name: str, revision: int, status: str, **fields: Any) -> None:
        """Stores another release's record in this namespace, with `fields` in place of its own."""
        self.cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        release = unpack(source) | {"name": name, "namespace": self.namespace, "version": revision}
        release["info"]["status"] = status
        packed = base64.b64encode(gzip.compress(json.dumps(release | fields).encode()))
        labels = {"owner": "helm", "name": name, "version": str(revision), "status": status}
        secret = {
            "metadata": {"name": f"sh.helm.release.v1.{name}.v{revision}", "labels": labels},
            "type": source["type"],
            "data": {"release": base64.b64encode(packed).decode()},
        }
        assert self.cluster.request("POST", self.path, secret).status == 201


class Lab:
    """The cluster, with every scenario's release installed while it is still old."""

    def __init__(self, cluster: Cluster, home: Path) -> None:
        self.cluster, self.home = cluster, home
        assert cluster.request("POST", DEFINITIONS, WIDGETS).status == 201
        self.converted = self.convert(CHART)
        for major in (3, 4):
            for scenario in ("story", "finish", "keep", "pending", "restore", "early"):
                Shop(self, scenario, major).deploy(CHART)
            for scenario in ("story", "restore"):
                Shop(self, scenario, major).deploy(CHART, "--set", "maxReplicas=4")
            Shop(self, "maps", major, "configmap").deploy(CHART)
        for scenario in ("sample", "changed", "half", "history", "ignored"):
            Shop(self, scenario).deploy(CHART)
        Shop(self, "history").helm("uninstall", "shop", "--keep-history")
        Shop(self, "ownership", 4).deploy(CHART)
        widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: shop\n"
        Shop(self, "widget").deploy(self.variant("widget", "secret.yaml", "apiVersion", f"{widget}---\napiVersion"))
        labels = "\n        helm.sh/chart: shop-1.0.0\n        helm.toolkit.fluxcd.io/name: shop"
        flux = self.variant("flux", "deployment.yaml", "  labels:", f"  labels:{labels}")
        deployment = flux / "templates" / "deployment.yaml"
        deployment.write_text(
            deployment.read_text().replace("matchLabels:", "matchLabels:\n      helm.sh/chart: shop-1.0.0")
        )
        Shop(self, "flux").deploy(flux)

    def variant(self, name: str, template: str, old: str, new: str) -> Path:
        chart = shutil.copytree(CHART, self.home / name)
        path = chart / "templates" / template
        path.write_text(path.read_text().replace(old, new))
        return chart

    def convert(self, source: Path, target: str = "1.34", *flags: str) -> Path:
        """What the chart's owner does: deletes the policy, which nothing replaces, and runs `kubelift fix`."""
        chart = shutil.copytree(source, self.home / f"{source.name}-{target}")
        (chart / "templates" / "podsecuritypolicy.yaml").unlink()
        kubelift("fix", "--target", target, *flags, chart)
        return chart


@pytest.fixture(scope="module")
def lab(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Lab]:
    with Cluster(OLD) as cluster:
        yield Lab(cluster, tmp_path_factory.mktemp("home"))


@pytest.fixture
def old(lab: Lab) -> Lab:
    assert lab.cluster.version == OLD, "the cluster only moves forward, so this test must run earlier"
    return lab


@pytest.fixture
def new(lab: Lab) -> Lab:
    if lab.cluster.version == OLD:
        lab.cluster.switch(NEW)
    return lab


def test_without_a_target_a_healthy_release_is_left_alone(old: Lab) -> None:
    shop = Shop(old, "sample")
    before = shop.records()
    assert "Read 1 release: 0 repaired, 0 blocked" in shop.kubelift(0, "fix", "shop")
    assert shop.records() == before


@both_helms
def test_a_target_repairs_only_what_the_server_already_serves(old: Lab, major: int) -> None:
    shop = Shop(old, "early", major)
    uids = shop.uids()
    assert "upgrade will be blocked on 1.22" in shop.kubelift(1, "check", "--target", "1.22")
    assert "it cannot be repaired yet" in shop.kubelift(1, "check", "--target", "1.34")
    shop.kubelift(1, "fix", "shop", "--target", "1.34")
    release = unpack(shop.records()[0])
    assert "apiVersion: networking.k8s.io/v1\n" in release["manifest"]
    assert "apiVersion: batch/v1\n" in release["hooks"][0]["manifest"]
    assert "apiVersion: autoscaling/v2\n" not in release["manifest"]
    assert "kind: PodSecurityPolicy" in release["manifest"]
    shop.kubelift(0, "check", "--target", "1.22")
    shop.helm("rollback", "shop", "1")
    assert shop.uids() == uids


@both_helms
def test_a_group_changes_only_on_request(old: Lab, major: int) -> None:
    shop = Shop(old, "group", major)
    chart = old.variant(f"group-{major}", "ingress.yaml", "networking.k8s.io", "extensions")
    shop.deploy(chart)
    uids, before = shop.uids(), shop.records()
    assert "--allow-group-change" in shop.kubelift(1, "fix", "shop", "--target", "1.22")
    assert shop.records() == before
    shop.kubelift(0, "fix", "shop", "--target", "1.22", "--allow-group-change")
    shop.deploy(old.convert(chart, "1.22", "--unsafe-fixes"))
    assert shop.uids() == uids


@both_helms
def test_upgrade_rollback_and_uninstall_work_again(new: Lab, major: int) -> None:
    shop = Shop(new, "story", major)
    uids, live, before = shop.uids(), shop.live(), shop.records()
    error = shop.deploy(new.converted, works=False)
    assert 'no matches for kind "HorizontalPodAutoscaler" in version "autoscaling/v2beta1"' in error
    assert shop.blocked() == {("upgrade", 2), ("rollback", 2), ("uninstall", 2)}
    assert "upgrade is blocked by revision 2: " in shop.kubelift(1, "check")
    diff = shop.kubelift(1, "diff", only_stdout=True)
    assert "-apiVersion: autoscaling/v2beta1\n+apiVersion: autoscaling/v2\n" in diff
    assert "+apiVersion: batch/v1\n" in diff
    assert shop.records() == before

    output = shop.kubelift(0, "fix", "shop")
    assert "Changing Helm's records in 127.0.0.1:" in output
    assert shop.live() == live
    assert shop.blocked(0) == set()
    for was, now in zip(before, shop.records(), strict=True):
        assert now["metadata"]["labels"] == was["metadata"]["labels"]
        changed = {"manifest": None, "hooks": None}
        assert unpack(now) | changed == unpack(was) | changed

    shop.deploy(new.converted, "--set", "maxReplicas=5")
    assert shop.uids() == uids
    assert shop.live()[1]["spec"]["maxReplicas"] == 5
    shop.helm("rollback", "shop", "1")
    assert shop.uids() == uids
    autoscaler = shop.live()[1]["spec"]
    assert (autoscaler["maxReplicas"], autoscaler["targetCPUUtilizationPercentage"]) == (3, 70)
    shop.helm("uninstall", "shop")
    assert shop.live() == []
    assert shop.records() == []


def stick_in_uninstalling(shop: Shop) -> None:
    assert "failed to delete release" in shop.helm("uninstall", "shop", works=False)
    assert shop.statuses() == ["uninstalling"]


@both_helms
def test_a_stuck_uninstall_can_be_finished(new: Lab, major: int) -> None:
    shop = Shop(new, "finish", major)
    stick_in_uninstalling(shop)
    assert "--reset-status" in shop.kubelift(1, "fix", "shop")
    assert shop.statuses() == ["uninstalling"]
    shop.helm("uninstall", "shop")
    assert shop.live() == []
    assert shop.records() == []


@both_helms
def test_a_stuck_uninstall_can_be_called_off(new: Lab, major: int) -> None:
    shop = Shop(new, "keep", major)
    uids = shop.uids()
    stick_in_uninstalling(shop)
    assert "has no deployed releases" in shop.deploy(new.converted, works=False)
    assert "pre-delete hooks may have run" in shop.kubelift(0, "fix", "shop", "--reset-status")
    assert shop.statuses() == ["deployed"]
    assert not unpack(shop.records()[0])["info"].get("deleted")
    shop.deploy(new.converted, "--set", "defaultBackend=false", *(["--server-side=false"] if major == 4 else []))
    assert shop.uids() == uids
    # Helm only removes it if the record's body was converted along with its version.
    assert "defaultBackend" not in shop.live()[2]["spec"]


def test_an_uninstall_that_deleted_something_is_not_called_off(new: Lab) -> None:
    shop = Shop(new, "half")
    stick_in_uninstalling(shop)
    assert new.cluster.request("DELETE", LIVE[2].format(shop.namespace)).status == 200
    before = shop.records()
    for command in ("check", "fix"):
        output = shop.kubelift(2, command, "shop", "--reset-status")
        assert "Ingress `shop` (networking.k8s.io/v1) is gone" in output
        assert "repairs it" not in output
        assert "Its status goes" not in output
    assert shop.records() == before


@both_helms
def test_a_pending_release_is_freed_and_can_be_restored(new: Lab, major: int) -> None:
    shop = Shop(new, "pending", major)
    shop.helm("rollback", "shop", "1", works=False)
    assert shop.statuses() == ["deployed", "pending-rollback"]
    assert "another operation (install/upgrade/rollback) is in progress" in shop.deploy(new.converted, works=False)
    assert "--reset-status" in shop.kubelift(1, "check")
    before = shop.contents()
    shop.kubelift(0, "restore", shop.report(0, "fix", "shop", "--reset-status")["backup"])
    assert shop.contents() == before
    shop.kubelift(0, "fix", "shop", "--reset-status")
    assert shop.statuses() == ["deployed", "failed"]
    shop.deploy(new.converted)


def test_an_uninstalled_release_can_be_brought_back(new: Lab) -> None:
    shop = Shop(new, "history")
    blocked = shop.blocked()
    shop.kubelift(0, "fix", "shop")
    shop.helm("rollback", "shop", "1")
    assert len(shop.live()) == len(LIVE)
    assert blocked == {("rollback", 1)}


@both_helms
def test_restore_undoes_a_fix_and_a_second_fix_writes_nothing(new: Lab, major: int) -> None:
    shop = Shop(new, "restore", major)
    before, originals = shop.contents(), shop.records()
    backup = Path(shop.report(0, "fix", "shop")["backup"])
    assert backup.parent == new.home / "kubelift" / "backups"
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    items = [{"apiVersion": "v1", "kind": "Secret", **original} for original in originals]
    assert json.loads(backup.read_text()) == {"apiVersion": "v1", "kind": "List", "items": items}
    assert shop.contents() != before

    repaired = shop.records()
    assert shop.report(0, "fix", "shop")["backup"] is None
    assert shop.records() == repaired

    assert "restored 2 revisions" in shop.kubelift(0, "restore", backup)
    assert shop.contents() == before


def test_restore_refuses_once_helm_has_changed_the_release(new: Lab, tmp_path: Path) -> None:
    shop = Shop(new, "changed")
    shop.kubelift(0, "fix", "shop", "--backup-dir", tmp_path)
    shop.deploy(new.converted)
    before = shop.records()
    assert "Helm has changed the release" in shop.kubelift(2, "restore", *tmp_path.iterdir())
    assert shop.records() == before


@both_helms
def test_releases_in_configmaps(new: Lab, major: int) -> None:
    shop = Shop(new, "maps", major, "configmap")
    before = shop.contents()
    shop.kubelift(0, "restore", shop.report(0, "fix", "--all")["backup"])
    assert shop.contents() == before
    shop.deploy(new.converted, works=False)
    shop.kubelift(0, "fix", "--all")
    shop.deploy(new.converted)


def test_a_custom_resource_is_dropped_only_on_request(new: Lab) -> None:
    shop = Shop(new, "widget")
    new.cluster.kubectl("delete", "crd", "widgets.example.com")
    assert "--drop-missing-kinds" in shop.kubelift(1, "fix", "shop")
    assert 'no matches for kind "Widget"' in shop.deploy(new.converted, works=False)
    shop.kubelift(0, "fix", "shop", "--drop-missing-kinds")
    shop.deploy(new.converted)


def test_the_server_side_apply_advice_works(new: Lab) -> None:
    assert "--server-side" not in Shop(new, "sample").kubelift(1, "check")
    shop = Shop(new, "ownership", 4)
    assert f"`helm rollback shop 1 --no-hooks -n {shop.namespace}`" in shop.kubelift(0, "fix", "shop")
    shop.helm("rollback", "shop", "1", "--no-hooks")
    shop.deploy(new.converted, "--set", "defaultBackend=false")
    assert "defaultBackend" not in shop.live()[2]["spec"]


@pytest.mark.parametrize("advice", ["Flux manages it", "holds the version label `helm.sh/chart`"])
def test_advice_is_given_where_it_applies(new: Lab, advice: str) -> None:
    assert advice in Shop(new, "flux").kubelift(1, "check")
    assert advice not in Shop(new, "sample").kubelift(1, "check")


def test_a_failed_upgrade_leaves_the_deployed_revision_in_the_way(new: Lab) -> None:
    shop, (source,) = Shop(new, "failed"), Shop(new, "sample").records()
    shop.copy(source, "shop", 1, "deployed")
    shop.copy(source, "shop", 2, "failed", manifest="", hooks=[])
    shop.deploy(new.converted, works=False)
    assert shop.blocked() == {("upgrade", 1), ("rollback", 1)}
    shop.kubelift(0, "fix", "shop")
    assert shop.statuses() == ["deployed", "failed"]
    shop.deploy(new.converted)


def test_a_hook_with_no_successor_leaves_the_record(new: Lab) -> None:
    shop, (source,) = Shop(new, "hook"), Shop(new, "sample").records()
    manifest = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: shop\n"
    hook = {"name": "shop", "kind": "PodSecurityPolicy", "manifest": manifest, "events": ["pre-delete"]}
    shop.copy(source, "shop", 1, "deployed", manifest="", hooks=[hook])
    shop.helm("uninstall", "shop", works=False)
    assert shop.blocked() == {("uninstall", 1)}
    shop.kubelift(0, "fix", "shop")
    shop.helm("uninstall", "shop")


def test_a_deployment_without_a_selector_can_be_rolled_back_to(new: Lab) -> None:
    shop, (source,) = Shop(new, "selector"), Shop(new, "sample").records()
    labels = {"app": "shop", "chart": "shop-1.0.0"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "web", "image": "shop:1.0"}]}}
    deployment = {"apiVersion": "extensions/v1beta1", "kind": "Deployment", "metadata": {"name": "shop"}}
    shop.copy(source, "shop", 1, "superseded", manifest=yaml.safe_dump(deployment | {"spec": {"template": template}}))
    shop.copy(source, "shop", 2, "deployed", manifest="")
    shop.kubelift(0, "fix", "shop")
    shop.helm("rollback", "shop", "1")
    assert shop.live()[0]["spec"]["selector"] == {"matchLabels": labels}


def test_an_object_with_no_safe_fix_is_moved_anyway(new: Lab) -> None:
    shop, (source,) = Shop(new, "anyway"), Shop(new, "sample").records()
    webhook = {"name": "shop.example.com", "clientConfig": {"service": {"name": "shop", "namespace": "shop"}}}
    configuration = {
        "apiVersion": "admissionregistration.k8s.io/v1beta1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "shop"},
        "webhooks": [webhook | {"sideEffects": "Some"}],
    }
    shop.copy(source, "shop", 1, "deployed", manifest=yaml.safe_dump(configuration))
    assert "may be refused" in shop.kubelift(0, "fix", "shop")
    shop.deploy(new.converted)


def test_an_ignored_rule_leaves_its_objects_alone(new: Lab) -> None:
    shop = Shop(new, "ignored")
    shop.kubelift(1, "fix", "shop", "--ignore", "api/ingress-v1beta1")
    for record in shop.records():
        versions = {item["kind"]: item["apiVersion"] for item in yaml.safe_load_all(unpack(record)["manifest"]) if item}
        assert versions["Ingress"] == "networking.k8s.io/v1beta1"
        assert versions["HorizontalPodAutoscaler"] == "autoscaling/v2"


def test_releases_that_span_pages(new: Lab) -> None:
    shop, (source,) = Shop(new, "pages"), Shop(new, "sample").records()
    # By name, `a.v1x` falls among the revisions of `a`; and `b` is longer than a page.
    lengths = {"a": 48, "a.v1x": 4, "b": 60, "c": 1}
    for name, length in lengths.items():
        for revision in range(1, length + 1):
            shop.copy(source, name, revision, "deployed" if revision == length else "superseded")
    releases = shop.report(0, "fix", "--all")["releases"]
    assert sorted((release["name"], release["repaired"]) for release in releases) == [
        (name, list(range(1, length + 1))) for name, length in lengths.items()
    ]
    assert not any("v2beta1" in unpack(record)["manifest"] for record in shop.records())


def test_an_undecodable_record_stops_only_its_release(new: Lab) -> None:
    shop, (source,) = Shop(new, "corrupt"), Shop(new, "sample").records()
    shop.copy(source, "broken", 1, "superseded", info=PASSWORD)
    shop.copy(source, "broken", 2, "deployed")
    shop.copy(source, "sound", 1, "deployed")
    before = shop.records()
    assert "broken: revision 1 cannot be read" in shop.kubelift(2, "fix", "--all")
    assert shop.records()[:2] == before[:2]
    shop.kubelift(0, "check", "sound")


def test_every_namespace_is_read(new: Lab) -> None:
    shop = Shop(new, "sample")
    report = json.loads(shop.run("check", "-A", "--format", "json").stdout)
    found = {(release["namespace"], release["name"]) for release in report["releases"]}
    assert found >= {("sample-3", "shop"), ("flux-3", "shop"), ("maps-4", "shop")}
    assert report["releases_read"] == len(found)


def test_no_releases_is_no_all_clear(new: Lab) -> None:
    shop = Shop(new, "empty")
    assert "no all-clear" in shop.kubelift(0, "check")
    assert "there is no release `shop`" in shop.kubelift(2, "check", "shop")


def test_a_forbidden_namespace(new: Lab) -> None:
    output = Shop(new, "sample").kubelift(2, "fix", "shop", "--kubeconfig", new.cluster.limited_kubeconfig)
    assert "cannot list the secrets of sample-3" in output
    assert "forbidden" in output
    assert "there is no release" not in output


def test_a_bad_token(new: Lab, tmp_path: Path) -> None:
    config = yaml.safe_load(new.cluster.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": PASSWORD}
    (tmp_path / "config").write_text(json.dumps(config))
    assert "did not accept the login" in Shop(new, "sample").kubelift(2, "check", "--kubeconfig", tmp_path / "config")
