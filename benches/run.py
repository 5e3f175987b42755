"""Times kubelift beside other programs on the same input, in one run, and prints the ratios.

It needs `rg` on the PATH. Helm and kubectl-convert are installed as for the server tests.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import workloads

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests" / "servers"))
from lab import tool  # noqa: E402

KUBELIFT = os.environ.get("KUBELIFT", str(ROOT / "target" / "release" / "kubelift"))
ENVIRONMENT = {**os.environ, "KUBECONFIG": os.devnull}
Command = Sequence[str | Path]


def measure(command: Command, stdin: str | Path = os.devnull, statuses: Sequence[int] = (0, 1)) -> tuple[float, float]:
    """Runs a command once, with its output thrown away. Returns its seconds and its peak memory in MiB."""
    streams = [(os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0)]
    streams += [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    process = os.posix_spawnp(str(command[0]), [str(word) for word in command], ENVIRONMENT, file_actions=streams)
    _, status, usage = os.wait4(process, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {command}")
    return seconds, usage.ru_maxrss / 1024


def medians(*timers: Callable[[], float]) -> list[float]:
    """Takes turns between the timers, so that a busy moment costs each alike."""
    rounds = max(3, min(31, int(4 / sum(timer() for timer in timers))))
    return [
        statistics.median(times) for times in zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)
    ]


def timer(*command: str | Path, stdin: str | Path = os.devnull) -> Callable[[], float]:
    return lambda: measure(command, stdin)[0]


def fixing(tree: Path, scratch: Path) -> Callable[[], float]:
    def run() -> float:
        copy = scratch / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(tree, copy, copy_function=shutil.copyfile, symlinks=True)
        return measure([KUBELIFT, "fix", "--target", "1.37", copy])[0]

    return run


def row(work: str, own: float, other: float, name: str) -> None:
    ratio = f"{own / other:.2f} times" if own * 5 > other else f"1/{other / own:.0f} of"
    print(f"| {work} | {own * 1000:.1f} ms | {other * 1000:.1f} ms | {ratio} {name} |", flush=True)


def beside_rg(work: str, tree: Path, own: Callable[[], float]) -> None:
    mine, theirs = medians(own, timer("rg", "-c", "apiVersion", tree))
    row(work, mine, theirs, "rg")


def corpus(tree: Path, scratch: Path) -> None:
    for form in ("json", "text", "github", "sarif", "markdown"):
        beside_rg(f"corpus: `check --format {form}`", tree, timer(KUBELIFT, "check", "--format", form, tree))
    beside_rg("corpus: `diff`", tree, timer(KUBELIFT, "diff", tree))
    beside_rg("corpus: `plan`", tree, timer(KUBELIFT, "plan", "--from", "1.16", tree))
    convert: list[str | Path] = [tool("1.34.3", "kubectl-convert"), "--local", "-f"]
    [fix] = medians(fixing(tree, scratch))
    files = [path for path in sorted(tree.rglob("*")) if path.is_file()]
    changed = [path for path in files if path.read_bytes() != (scratch / "copy" / path.relative_to(tree)).read_bytes()]
    converting = sum(measure([*convert, path], statuses=(0, 1, 2))[0] for path in changed)
    row(f"corpus: `fix`, {len(changed)} files", fix, converting, "kubectl-convert")
    one = Path(shutil.copy(ROOT / "testdata" / "sample" / "manifests" / "web.yaml", scratch))
    mine, piped, theirs = medians(
        timer(KUBELIFT, "check", one), timer(KUBELIFT, "check", "-", stdin=one), timer(*convert, one)
    )
    row("one file: `check`", mine, theirs, "kubectl-convert")
    row("one file: `check -`", piped, theirs, "kubectl-convert")


def charts(tree: Path, scratch: Path) -> None:
    helm = tool("helm3", "helm")
    rendering = sum(measure([helm, "template", chart.parent])[0] for chart in tree.glob("*/Chart.yaml"))
    times = medians(timer(KUBELIFT, "check", tree), timer(KUBELIFT, "diff", tree), fixing(tree, scratch))
    for command, seconds in zip(("check", "diff", "fix"), times, strict=True):
        row(f"charts: `{command}`", seconds, rendering, "`helm template`")


def current(scratch: Path) -> None:
    tree = workloads.current_files(scratch / "current", 50_000)
    beside_rg("50,000 current files: `check`", tree, timer(KUBELIFT, "check", tree))
    _, peak = measure([KUBELIFT, "check", tree], statuses=[0])
    print(f"| 50,000 current files: peak memory | {peak:.0f} MiB | | |")


def stream(scratch: Path) -> None:
    path = workloads.stream(scratch / "stream.yaml", 100 << 20)
    for command in (["check", "--format", "json"], ["diff"], ["fix"]):
        seconds, peak = measure([KUBELIFT, *command, "--target", "1.37", "-"], path)
        print(
            f"| 100 MiB stream: `{command[0]} -` | {seconds:.1f} s, {peak:.0f} MiB || {peak / 100:.1f} times its size |"
        )


def scaling(scratch: Path) -> None:
    for name, (make, size) in workloads.SCALED.items():
        small, large = (make(scratch / f"{name}-{count}", count) for count in (size, size * 10))
        for command in ("check", "diff"):
            once, tenfold = medians(timer(KUBELIFT, command, small), timer(KUBELIFT, command, large))
            row(f"{size * 10} {name}: `{command}`", tenfold, once, f"the time for {size}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a tree of manifests, most of which need work")
    parser.add_argument("--charts", type=Path, help="a folder of charts")
    parser.add_argument("--tree", type=Path, action="append", default=[], help="any repository; may be repeated")
    generated = {"current": current, "stream": stream, "scaling": scaling}
    parser.add_argument(
        "--generated", nargs="*", choices=generated, default=list(generated), help="made-up inputs to time"
    )
    arguments = parser.parse_args()
    print("| Work | kubelift | Other | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.corpus:
            corpus(arguments.corpus, Path(scratch))
        if arguments.charts:
            charts(arguments.charts, Path(scratch))
        for tree in arguments.tree:
            beside_rg(f"{tree.name}: `check`", tree, timer(KUBELIFT, "check", tree))
        for name in arguments.generated:
            generated[name](Path(scratch))


if __name__ == "__main__":
    main()
