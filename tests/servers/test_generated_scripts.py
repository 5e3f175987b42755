"""Generated scripts, run by bash before and after `fix`, with stand-ins that print their arguments.

KUBELIFT_SCRIPTS sets how many there are, and KUBELIFT_SCRIPTS_SEED the seed of the first.
"""

import json
import os
import shutil
import subprocess

import lab
import script_generator as generator

COUNT = int(os.environ.get("KUBELIFT_SCRIPTS", "400"))
FIRST_SEED = int(os.environ.get("KUBELIFT_SCRIPTS_SEED", "0"))

# Git gives a checkout on Linux its own line ends, so bash is never shown a carriage return.
RUNNER = rf"""
{generator.STAND_INS}
while read -r path; do
  IFS= read -rd '' text <"$path"
  (eval "${{text//$'\r'/}}"; {generator.EPILOGUE}) 3>&1 >/dev/null 2>&1 </dev/null
  printf '\035'
done
"""


def run_all(paths):
    """For each script, the command lines that its stand-ins were given."""
    names = "".join(f"{path}\n" for path in paths)
    result = subprocess.run(
        [shutil.which("bash"), "--norc", "-f", "-c", RUNNER],
        input=names.encode(),
        cwd=paths[0].parent,
        env={},
        capture_output=True,
        check=True,
    )
    outputs = result.stdout.decode().split("\x1d")[:-1]
    assert len(outputs) == len(paths)
    return [[call.split("\x1f")[:-1] for call in output.split("\x1e")[:-1]] for output in outputs]


def kubelift(*words, cwd):
    command = [lab.KUBELIFT, *words, "--target", "1.34", "--exit-zero"]
    return subprocess.run(command, cwd=cwd, env={"KUBECONFIG": os.devnull}, capture_output=True, check=True).stdout


def is_component(call):
    return call[0] in generator.HARMLESS_FLAGS


def meaning(calls):
    return [generator.migrated(call) if is_component(call) else call for call in calls]


def has_old_arguments(calls):
    return any(generator.is_old(word) for call in calls if is_component(call) for word in call[1:])


def fault_of(script, text, before, after):
    if meaning(after) != meaning(before):
        return f"it ran {before}\nand now runs {after}"
    if any(text.count(f"remark {number},") != 1 for number in range(len(script.comments))):
        return "a comment is lost"
    if "\r\n" in script.text and text.count("\n") != text.count("\r\n"):
        return "a line end has changed"
    return None


def test_a_fix_changes_only_the_words_that_it_means_to(tmp_path):
    scripts = {seed: generator.generate(seed) for seed in range(FIRST_SEED, FIRST_SEED + COUNT)}
    paths = [tmp_path / f"{seed}.sh" for seed in scripts]
    for path, script in zip(paths, scripts.values(), strict=True):
        path.write_bytes(script.text.encode())
    all_before = run_all(paths)
    kubelift("fix", cwd=tmp_path)
    all_after = run_all(paths)
    left = json.loads(kubelift("check", "--format", "json", cwd=tmp_path))["findings"]
    reported = {finding["path"] for finding in left if finding["severity"] == "error"}

    wrong, unsaid, unfixed = [], [], []
    fixed = 0
    for path, script, before, after in zip(paths, scripts.values(), all_before, all_after, strict=True):
        text = path.read_bytes().decode()
        story = f"--- {path.name}\n{script.text}\n--- became\n{text}\n"
        assert has_old_arguments(before), f"the generator's script starts no component:\n{story}"
        if fault := fault_of(script, text, before, after):
            wrong.append(story + fault)
        elif has_old_arguments(after) != (path.name in reported):
            unsaid.append(story)
        elif not has_old_arguments(after):
            fixed += 1
        elif script.is_fixable:
            unfixed.append(story)
    fixable = sum(script.is_fixable for script in scripts.values())
    print(f"{COUNT} scripts: {len(wrong)} wrong fixes, {len(unsaid)} misreported, {fixed} fixed of {fixable} fixable")
    assert not wrong, min(wrong, key=len)
    assert not unsaid, f"the errors that are left do not match what is left to fix:\n{min(unsaid, key=len)}"
    assert len(unfixed) <= fixable * 0.005, min(unfixed, key=len)
