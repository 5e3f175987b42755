"""`kubelift release` against a mock API server, for the failures that a real one cannot be made to show."""

from __future__ import annotations

import base64
import copy
import gzip
import json
import random
import select
import socket
import ssl
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import pytest

from lab import KUBELIFT

MIB = 1 << 20
PASSWORD = "correct-horse-battery"
SERVED = {"v1": "Secret", "autoscaling/v2": "HorizontalPodAutoscaler"}
STALE = """\
---
# Source: shop/templates/hpa.yaml
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 70
"""

Answer = tuple[int, Any]


def release_json(name: str, revision: int, status: str, manifest: str = STALE, padding: str = "") -> bytes:
    config = {"password": PASSWORD, "padding": padding}
    fields = {"name": name, "info": {"status": status}, "config": config, "manifest": manifest, "version": revision}
    return json.dumps(fields).encode()


class Api(ThreadingHTTPServer):
    """Kubernetes 1.34 with Secrets alone. `interfere` sees each request first, and may answer in its place."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.secrets: dict[tuple[str, str], Any] = {}
        self.requests: list[tuple[str, str]] = []
        self.token = "mock"
        self.interfere: Callable[[str, str, Any], Answer | None] = lambda method, path, body: None
        self.closing = threading.Event()

    def store(self, name: str, revision: int, status: str, packed: bytes, namespace: str = "default") -> None:
        labels = {"owner": "helm", "name": name, "version": str(revision), "status": status}
        key = f"sh.helm.release.v1.{name}.v{revision}"
        self.secrets[namespace, key] = {
            "metadata": {"name": key, "namespace": namespace, "uid": key, "resourceVersion": "1", "labels": labels},
            "type": "helm.sh/release.v1",
            "data": {"release": base64.b64encode(base64.b64encode(packed)).decode()},
        }

    def install(self, name: str, revisions: int = 1, namespace: str = "default", manifest: str = STALE) -> None:
        for revision in range(1, revisions + 1):
            status = "deployed" if revision == revisions else "superseded"
            self.store(name, revision, status, gzip.compress(release_json(name, revision, status, manifest)), namespace)

    def payloads(self, name: str) -> list[str]:
        own = (secret for secret in self.secrets.values() if secret["metadata"]["labels"]["name"] == name)
        return [secret["data"]["release"] for secret in own]

    def repaired(self, name: str) -> list[bool]:
        texts = (gzip.decompress(base64.b64decode(base64.b64decode(payload))) for payload in self.payloads(name))
        return ["apiVersion: autoscaling/v2\n" in json.loads(text)["manifest"] for text in texts]

    @property
    def writes(self) -> int:
        return sum(method == "PUT" for method, _ in self.requests)

    def answer(self, method: str, path: str, body: Any) -> Answer:
        url = urlsplit(path)
        parts = url.path.split("/")
        namespace = parts[4] if "namespaces" in parts else None
        if method == "PUT":
            key = (parts[4], parts[6])
            version = self.secrets[key]["metadata"]["resourceVersion"]
            if body["metadata"].get("resourceVersion") != version:
                return 409, {"message": "the object has been modified"}
            self.secrets[key] = copy.deepcopy(body)
            self.secrets[key]["metadata"]["resourceVersion"] = str(int(version) + 1)
            return 200, self.secrets[key]
        if parts[-1] in ("secrets", "configmaps"):
            wanted = dict(term.split("=") for term in parse_qs(url.query)["labelSelector"][0].split(","))
            items = [
                secret
                for (own, _), secret in sorted(self.secrets.items())
                if parts[-1] == "secrets"
                and namespace in (None, own)
                and wanted.items() <= secret["metadata"]["labels"].items()
            ]
            return 200, {"metadata": {}, "items": items}
        if url.path == "/version":
            return 200, {"gitVersion": "v1.34.3"}
        if url.path == "/apis":
            return 200, {"groups": [{"versions": [{"groupVersion": api}]} for api in SERVED if api != "v1"]}
        kind = SERVED["/".join(parts[2:])]
        return 200, {"resources": [{"name": f"{kind.lower()}s", "kind": kind, "namespaced": True}]}

    def hang(self) -> Answer:
        self.closing.wait()
        return 504, {}


class Handler(BaseHTTPRequestHandler):
    server: Api

    def do_GET(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        request = (self.command, self.path, body)
        self.server.requests.append(request[:2])
        if self.headers.get("Authorization") == f"Bearer {self.server.token}":
            status, answer = self.server.interfere(*request) or self.server.answer(*request)
        else:
            status, answer = 401, {"message": "Unauthorized"}
        text = json.dumps(answer).encode()
        # kubelift may have given up, or been killed.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(text)))
            if status == 429:
                self.send_header("Retry-After", str(answer["details"]["retryAfterSeconds"]))
            self.end_headers()
            self.wfile.write(text)

    do_PUT = do_GET

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving(server: ThreadingHTTPServer) -> Iterator[None]:
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class User:
    """Runs kubelift with a kubeconfig and a home of its own, and nothing from the environment."""

    def __init__(self, home: Path, server: str) -> None:
        self.home = home
        self.cluster: dict[str, Any] = {"server": server}
        self.login: dict[str, Any] = {"token": "mock"}

    def start(self, *arguments: str | Path, **variables: str) -> subprocess.Popen[str]:
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "main",
            "clusters": [{"name": "mock", "cluster": self.cluster}],
            "users": [{"name": "mock", "user": self.login}],
            "contexts": [
                {"name": "main", "context": {"cluster": "mock", "user": "mock"}},
                {"name": "staging", "context": {"cluster": "mock", "user": "mock", "namespace": "staging"}},
            ],
        }
        (self.home / "kubeconfig").write_text(json.dumps(config))
        return subprocess.Popen(
            [KUBELIFT, "release", *arguments],
            env={"HOME": str(self.home), "KUBECONFIG": str(self.home / "kubeconfig"), **variables},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, status: int, *arguments: str | Path, **variables: str) -> str:
        with self.start(*arguments, **variables) as process:
            try:
                output = process.communicate(timeout=60)[0]
            finally:
                process.kill()
        assert process.returncode == status, output
        assert PASSWORD not in output
        return output

    def use_plugin(self, script: str) -> None:
        api = "client.authentication.k8s.io/v1beta1"
        self.login = {"exec": {"apiVersion": api, "command": sys.executable, "args": ["-c", script]}}

    @property
    def backups(self) -> list[Path]:
        return sorted((self.home / ".local/state/kubelift/backups").iterdir())


@pytest.fixture
def api() -> Iterator[Api]:
    server = Api()
    with serving(server):
        yield server
        server.closing.set()


@pytest.fixture
def user(api: Api, tmp_path: Path) -> User:
    return User(tmp_path, api.url)


def test_no_cluster(tmp_path: Path) -> None:
    # Bound and not listening, so nothing else can take the port.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        output = User(tmp_path, f"http://{address}").run(2, "check")
    assert f"cannot reach {address}" in output
    assert "refused" in output


def test_a_silent_server_times_out(api: Api, user: User) -> None:
    api.interfere = lambda *_: api.hang()
    began = time.monotonic()
    assert "did not answer within 1 s" in user.run(2, "check", "--timeout", "1")
    assert time.monotonic() - began < 15


def test_429_is_retried_when_the_server_asks(api: Api, user: User) -> None:
    api.install("shop")
    tries: list[float] = []

    def throttle(method: str, *_: Any) -> Answer | None:
        if method == "PUT":
            tries.append(time.monotonic())
        return (429, {"details": {"retryAfterSeconds": 2}}) if method == "PUT" and len(tries) == 1 else None

    api.interfere = throttle
    user.run(0, "fix", "shop")
    assert tries[1] - tries[0] >= 2
    assert api.repaired("shop") == [True]


def test_endless_429_ends(api: Api, user: User) -> None:
    api.interfere = lambda *_: (429, {"message": "too many requests", "details": {"retryAfterSeconds": 0}})
    assert "too many requests" in user.run(2, "check")


def test_a_conflict_leaves_nothing_half_written(api: Api, user: User) -> None:
    api.install("shop", 3)
    api.install("wiki")
    before = api.payloads("shop")

    def race(method: str, _: str, body: Any) -> None:
        if method == "PUT" and api.writes == 2:
            api.secrets["default", body["metadata"]["name"]]["metadata"]["resourceVersion"] = "7"

    api.interfere = race
    output = user.run(2, "fix", "--all")
    assert "default/shop: cannot write revision 2: something else changed it" in output
    assert api.payloads("shop") == before
    assert api.repaired("wiki") == [True]
    user.run(0, "fix", "--all")
    assert api.repaired("shop") == [True] * 3


def test_an_unanswered_write_is_not_said_to_have_changed_nothing(api: Api, user: User) -> None:
    api.install("shop")
    before = api.payloads("shop")

    def write_and_hang(method: str, path: str, body: Any) -> Answer | None:
        if method == "PUT" and api.writes == 1:
            api.answer(method, path, body)
            return api.hang()
        return None

    api.interfere = write_and_hang
    output = user.run(2, "fix", "shop", "--timeout", "2")
    assert api.writes > 0
    assert ("is as it was" in output) == (api.payloads("shop") == before), output


def test_nothing_is_written_without_a_backup(api: Api, user: User) -> None:
    api.install("shop")
    (user.home / "file").touch()
    assert "cannot write the backup" in user.run(2, "fix", "shop", "--backup-dir", user.home / "file" / "backups")
    assert api.writes == 0


def test_fix_must_be_told_which_releases(api: Api, user: User) -> None:
    assert "`--all` or `-A`" in user.run(2, "fix")
    assert api.requests == []


def test_a_record_that_would_outgrow_its_secret(api: Api, user: User) -> None:
    noise = base64.b64encode(random.Random(0).randbytes(MIB)).decode()
    # Each pass pads the values closer to the limit, until the lines that the repair adds no longer fit.
    length, room = 0, MIB * 3 // 4
    for _ in range(5):
        packed = gzip.compress(release_json("big", 1, "superseded", padding=noise[:length]))
        length += int((room - len(packed) - 4) * 1.3)
    assert MIB - 20 < len(base64.b64encode(packed)) <= MIB
    api.install("big", 2)
    api.store("big", 1, "superseded", packed)
    api.install("shop")
    before = api.payloads("big")
    output = user.run(2, "fix", "--all")
    assert "default/big: revision 1" in output
    assert "1 MiB" in output
    assert api.payloads("big") == before
    assert api.repaired("shop") == [True]
    assert "`kubelift release fix` repairs it" not in output


def test_a_record_that_unpacks_past_the_limit(api: Api, user: User) -> None:
    packer = zlib.compressobj(wbits=31)
    api.store("huge", 1, "deployed", b"".join(packer.compress(b" " * MIB) for _ in range(257)) + packer.flush())
    api.install("shop")
    output = user.run(2, "fix", "--all")
    assert "default/huge: revision 1 cannot be read" in output
    assert "256 MiB" in output
    assert api.repaired("shop") == [True]


LIST = {
    "apiVersion": "v1",
    "kind": "List",
    "items": [
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shop"}, "stringData": {"key": PASSWORD}},
        {"apiVersion": "autoscaling/v2beta2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "shop"}},
    ],
}


@pytest.mark.parametrize(
    "manifest",
    [
        f"---\n{json.dumps(LIST)}\n",
        f"---\napiVersion: example.com/v1\nkind: Login\nmetadata:\n  name: shop\nspec:\n  key: {PASSWORD}\n",
        "---\napiVersion: v1\nkind: List\nitems:\n- apiVersion: example.com/v1\n  kind: Login\n"
        f"  metadata:\n    name: shop\n  spec:\n    key: {PASSWORD}\n",
    ],
    ids=["one-line-list", "dropped-document", "dropped-item"],
)
def test_a_diff_shows_no_password(api: Api, user: User, manifest: str) -> None:
    api.install("shop", manifest=manifest)
    output = user.run(1, "diff", "--drop-missing-kinds")
    assert "default/shop.v1" in output


def test_the_rest_of_a_record_stays_byte_for_byte(api: Api, user: User) -> None:
    head = rb'{"name":"shop","info":{"status":"deployed"},"config":{"id":9007199254740993,"x":1.10,"y":"\u003c"},'
    tail = b',"version":1,"unknown":[1e3]}'
    api.store("shop", 1, "deployed", head + b'"manifest":' + json.dumps(STALE).encode() + tail)
    user.run(0, "fix", "shop")
    text = gzip.decompress(base64.b64decode(base64.b64decode(api.payloads("shop")[0])))
    assert text.startswith(head)
    assert text.endswith(tail)
    assert api.repaired("shop") == [True]


def test_a_credential_plugin_logs_in(api: Api, user: User) -> None:
    api.install("shop")
    api.token = PASSWORD
    credential = {
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "kind": "ExecCredential",
        "status": {"token": PASSWORD},
    }
    user.use_plugin(f"print({json.dumps(credential)!r})")
    assert "Read 1 release" in user.run(1, "check")


@pytest.mark.parametrize(
    ("printed", "status"),
    [(PASSWORD, 3), (PASSWORD, 0), (json.dumps({"status": PASSWORD}), 0)],
    ids=["fails", "not-json", "wrong-shape"],
)
def test_a_failing_credential_plugin_is_not_quoted(api: Api, user: User, printed: str, status: int) -> None:
    (user.home / "printed").write_text(printed)
    user.use_plugin(f"print(open({str(user.home / 'printed')!r}).read()); raise SystemExit({status})")
    assert "cannot log in" in user.run(2, "check")
    assert api.requests == []


def certify(folder: Path, name: str, *options: str) -> Path:
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command += ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.crt", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.crt"


@pytest.fixture
def private_api(tmp_path: Path) -> Iterator[Api]:
    """The mock behind TLS, with a certificate that `ca.crt` signed."""
    certify(tmp_path, "ca")
    extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"]
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate = certify(tmp_path, "server", "-CA", "ca.crt", "-CAkey", "ca.key", *extensions)
    context.load_cert_chain(certificate, tmp_path / "server.key")
    server = Api()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http:", "https:")
    server.install("shop")
    with serving(server):
        yield server


def test_a_private_ca(private_api: Api, tmp_path: Path) -> None:
    user = User(tmp_path, private_api.url)
    user.cluster["certificate-authority"] = str(certify(tmp_path, "stranger"))
    assert "certificate" in user.run(2, "check")
    assert private_api.requests == []
    assert "Read 1 release" in user.run(1, "check", HELM_KUBECAFILE=str(tmp_path / "ca.crt"))
    user.cluster["certificate-authority"] = "ca.crt"
    assert "Read 1 release" in user.run(1, "check")


def test_a_proxy_url(private_api: Api, tmp_path: Path) -> None:
    tunnels: list[str] = []

    class Tunnel(BaseHTTPRequestHandler):
        def do_CONNECT(self) -> None:
            tunnels.append(self.path)
            with socket.create_connection(("127.0.0.1", private_api.server_port)) as far, suppress(ConnectionError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                peers = {far: self.connection, self.connection: far}
                while data := (ready := select.select(list(peers), [], [])[0][0]).recv(65536):
                    peers[ready].sendall(data)

    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Tunnel)
    user = User(tmp_path, private_api.url)
    user.cluster |= {"certificate-authority": "ca.crt", "proxy-url": f"http://127.0.0.1:{proxy.server_port}"}
    with serving(proxy):
        assert "Read 1 release" in user.run(1, "check")
    assert set(tunnels) == {f"127.0.0.1:{private_api.server_port}"}


@pytest.mark.parametrize(
    ("flags", "variables", "namespace"),
    [
        ([], {}, "default"),
        ([], {"HELM_NAMESPACE": "team"}, "team"),
        ([], {"HELM_KUBECONTEXT": "staging"}, "staging"),
        ([], {"HELM_KUBECONTEXT": "staging", "HELM_NAMESPACE": "team"}, "team"),
        ([], {"HELM_KUBECONTEXT": "", "HELM_NAMESPACE": ""}, "default"),
        (["-n", "staging"], {"HELM_NAMESPACE": "team"}, "staging"),
        (["--kube-context", "main"], {"HELM_KUBECONTEXT": "staging"}, "default"),
    ],
)
def test_the_namespace_is_chosen_as_helm_does(
    api: Api, user: User, flags: list[str], variables: dict[str, str], namespace: str
) -> None:
    for each in ("default", "staging", "team"):
        api.install(f"in-{each}", namespace=each)
    output = user.run(1, "check", *flags, **variables)
    assert f"{namespace}/in-{namespace} " in output
    assert "Read 1 release:" in output


def test_the_configmap_driver_needs_no_access_to_secrets(api: Api, user: User) -> None:
    api.interfere = lambda _, path, __: (403, {"message": "secrets is forbidden"}) if "/secrets" in path else None
    assert "Read 0 releases" in user.run(0, "check", HELM_DRIVER="configmap")


@pytest.mark.parametrize("then", ["fix", "restore"])
def test_a_killed_run(api: Api, user: User, then: str) -> None:
    api.install("shop", 3)
    before, halfway = api.payloads("shop"), threading.Event()

    def stall(method: str, *_: Any) -> Answer | None:
        if method == "PUT" and api.writes == 2:
            halfway.set()
            return api.hang()
        return None

    api.interfere = stall
    with user.start("fix", "shop") as process:
        halfway.wait(30)
        process.kill()
    # The revision that Helm needs goes first.
    assert api.repaired("shop") == [False, False, True]
    if then == "fix":
        user.run(0, "fix", "shop")
        assert api.repaired("shop") == [True] * 3
    else:
        user.run(0, "restore", *user.backups)
        assert api.payloads("shop") == before


def test_a_closed_pipe_does_not_stop_a_repair(api: Api, user: User) -> None:
    api.install("shop")
    is_closed = threading.Event()

    def wait_for_the_pipe(*_: Any) -> None:
        is_closed.wait(30)

    api.interfere = wait_for_the_pipe
    with user.start("fix", "shop") as process:
        assert process.stdout
        process.stdout.close()
        is_closed.set()
        assert process.wait(60) == 0
    assert api.repaired("shop") == [True]


def test_a_release_is_still_reported_when_the_backup_fails(api: Api, user: User) -> None:
    api.install("shop")
    assert "Read 1 release: 0 repaired, 1 blocked" in user.run(2, "fix", "shop", "--backup-dir", "kubeconfig/inside")


def test_a_problem_is_in_the_json_and_does_not_break_it(api: Api, user: User) -> None:
    api.install("shop", manifest="")
    lines = user.run(2, "diff", "shop", "absent", "--format", "json").splitlines()
    assert json.loads(lines[1])["problems"] == ["there is no release `absent` in default"]
    assert lines[2] == "kubelift: there is no release `absent` in default"
