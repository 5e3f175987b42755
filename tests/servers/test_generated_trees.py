"""Generated kustomize trees, fixed by kubelift and judged by the real kustomize and real API servers.

KUBELIFT_TREES sets their number, and KUBELIFT_TREES_SEED picks others. `pytest -s` shows the share that was fixed.
"""

import json
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import lab
import meaning
from meaning import Migration
from tree_builds import Build, add_stand_ins, build_all
from tree_generator import TREE_NAME, Tree, generate

COUNT = int(os.environ.get("KUBELIFT_TREES", "60"))
SEED = int(os.environ.get("KUBELIFT_TREES_SEED", "1"))

# Many trees have a part that must hold the fix back, such as a patch that would start to apply.
LEAST_SHARE_FIXED = 0.7


def write(trees: list[Tree], root: Path) -> Path:
    for tree in trees:
        for name, text in tree.files.items():
            path = root / tree.name / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return root


def builds_of(trees: list[Tree], root: Path) -> list[Build]:
    return [Build(tree.name, folder) for tree in trees for folder in tree.builds + add_stand_ins(tree, root)]


def by_identity(objects: list[lab.Object]) -> dict[tuple[str, str], lab.Object]:
    """Without the tree's name, which would make equal objects differ."""
    anonymous = json.loads(TREE_NAME.sub("tree", json.dumps(objects)))
    return {(item["kind"], item["metadata"]["name"]): item for item in anonymous}


def test_each_build_means_what_it_meant(tmp_path):
    trees = [generate(SEED, number) for number in range(COUNT)]
    before, after = write(trees, tmp_path / "before"), write(trees, tmp_path / "after")
    lab.run([lab.KUBELIFT, "fix", "--target", lab.NEWEST, "--exit-zero", "."], cwd=after, timeout=120 + COUNT)
    changed = [
        tree for tree in trees if any((after / tree.name / name).read_text() != old for name, old in tree.files.items())
    ]
    builds = builds_of(trees, before)
    old_builds = build_all(before, trees, builds)
    rebuilt = {build for build in builds_of(changed, after) if build in old_builds}
    new_builds = build_all(after, trees, sorted(rebuilt))

    wrong = [f"{build}: it no longer builds" for build in sorted(rebuilt - new_builds.keys())]
    places = defaultdict(list)
    for build, objects in old_builds.items():
        old_objects, new_objects = by_identity(objects), by_identity(new_builds.get(build, objects))
        if old_objects.keys() != new_objects.keys():
            wrong.append(f"{build}: it had {list(old_objects)} and has {list(new_objects)}")
            continue
        for identity, old in old_objects.items():
            if re.search(r"v\dbeta", old["apiVersion"]):
                places[Migration.of(old, new_objects[identity])].append(build)
            elif problem := meaning.difference(old, new_objects[identity]):
                wrong.append(f"{build}: {identity} needed no fix, and {problem}")

    tally, outcomes = Counter(), defaultdict(set)
    for migration, verdict in meaning.judge(set(places)).items():
        tally[verdict.outcome] += len(places[migration])
        for build in places[migration]:
            outcomes[build.tree].add(verdict.outcome)
            if verdict.outcome == "wrong":
                wrong.append(f"{build}: {verdict.reason}")
    judged = [found - {"invalid"} for found in outcomes.values() if found != {"invalid"}]
    share = tally["right"] / (tally.total() - tally["invalid"])
    print(
        f"{COUNT} trees, {len(old_builds)} of {len(builds)} builds sound; objects: {dict(tally)}, {share:.1%} fixed; "
        f"{judged.count({'right'})} of {len(judged)} trees wholly fixed"
    )
    assert not wrong, f"in {tmp_path}:\n" + "\n".join(sorted(wrong))
    assert share >= LEAST_SHARE_FIXED
    assert len(old_builds) > 0.8 * len(builds), "the generator writes too many builds that fail"
