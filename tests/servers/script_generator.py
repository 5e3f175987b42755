"""Seeded shell scripts that give a stand-in component its arguments in many ways.

A script knows what each of its flags should become, so bash can judge a fix without asking kubelift anything.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field

# What may happen to the arguments. Each of these asks for what its component does anyway.
HARMLESS_FLAGS = {
    "kubelet": {"logtostderr": ["true"], "container-runtime": ["remote"]},
    "kube-apiserver": {"logtostderr": ["true"], "insecure-port": ["0"], "insecure-bind-address": []},
}
SWITCHES = {"logtostderr"}
RENAMED = {"service-account-api-audiences": "api-audiences"}
REMOVED_GATES = ["CSIMigration=true", "TTLAfterFinished=true", "EphemeralContainers=true"]
CURRENT_GATES = ["RotateKubeletServerCertificate=true", "AllBeta=true", "MemoryQoS=false"]
CURRENT_FLAGS = ["v", "node-labels", "cert-dir", "tls-cipher-suites", "vmodule", "bind-address"]

PLAIN_VALUES = ["2", "a=b,c=d", "/var/lib/x", "10.0.0.1", "é"]
ODD_VALUES = ["a b", "it's", 'say "x"', "a;b", "#x", "a<1", "(x)", "a\\b", "*", "a&b|c", "", "5%"]
VARIABLES = ["$IP", "${IP}", "${UNSET:-x}", "${IP%.*}", "${#IP}", "$((1+2))"]
EFFECTS = ["$(note a)", "`note b`", "${LATE:=set}", "$((COUNT+=1))", "${IP:?}", "${UNSET:-$(note c)}", "$(note ')')"]

# Each program that a script runs is one of these functions, or a builtin. `PATH` is empty, so nothing else can run.
STAND_INS = r"""
show() { printf '%s\037' "$@" >&3; printf '\036' >&3; }
kubelet() { show kubelet "$@"; }
kube-apiserver() { show kube-apiserver "$@"; }
other() { show other "$@"; }
note() { show note "$@"; echo "n${#1}"; }
exec() { "$@"; }
nohup() { "$@"; }
timeout() { shift; "$@"; }
env() { while [[ $1 == [A-Z]*=* ]]; do show env "$1"; shift; done; "$@"; }
sudo() { while [[ $1 == -* ]]; do [[ $1 != -u ]] || shift; shift; done; "$@"; }
ssh() { while [[ $1 == -* ]]; do shift 2; done; shift; eval "$*"; }
cat() { local text; IFS= read -rd '' text; show cat "$text"; }
sh() { local text; if (( $# )); then text=$2; else IFS= read -rd '' text; fi; eval "$text"; }
k3s() {
  local own=() carried=()
  while (( $# )); do
    case $1 in
      --kubelet-arg=*) carried+=("--${1#*=}") ;;
      --kubelet-arg) carried+=("--$2"); shift ;;
      *) own+=("$1") ;;
    esac
    shift
  done
  show k3s "${own[@]}"; kubelet "${carried[@]}"
}
bootstrap.sh() {
  while (( $# )); do
    if [[ $1 == --kubelet-extra-args ]]; then kubelet $2; else show bootstrap "$1" "$2"; fi
    shift 2 || break
  done
}
IP=10.1.2.3 COUNT=0 PATH=
"""
EPILOGUE = 'show state "$?" "$COUNT" "${LATE-}" "${ZONE-}"'

# Commands that must keep their words, many of which look like those that go.
BYSTANDERS = [
    "other --logtostderr=true --feature-gates=CSIMigration=true",
    "other -u kubelet --logtostderr=true",
    "# kubelet --logtostderr=true isn't run",
    "other $'it\\'s' \"a 'b\" '\"'",
    "name=$(\n  # don't look\n  note d\n)",
    "name=$(case $IP in 10.*) note e ;; (*) note f ;; esac)",
    "cat <<'TEXT'\nit's $(not) `run\n  TEXT\nTEXT",
    "cat <<-TEXT; other a\n\tit's $IP\n\tTEXT",
    "cat <<A; cat <<B\none '\nA\ntwo \"\nB",
    "cat <<< 'a << b'",
    "(( COUNT += 1 << 2 ))",
    "[[ $IP =~ ^(10|#)\\. && a < b ]] && other yes",
    "for word in kubelet --logtostderr=true; do other $word; done",
    "KUBELET_EXTRA_ARGS=--v=2 other --logtostderr=true",
    "others=(--logtostderr=true 'a b'); other \"${others[@]}\"",
    'other "${IP:+"a b"}" ${#IP} a#b',
    "other <(:) 2>&1 >/dev/null last",
]
COMPOUNDS = [
    "if %s; then other then; fi",
    "if true; then\n  %s\nelse\n  other else\nfi",
    "start() { %s; }\nstart",
    "function start {\n  %s # it's here\n}\nstart",
    "for n in 1 2; do %s; done",
    "while %s; do break; done",
    "case $IP in\n  kubelet|x) other no ;;\n  10.*) %s ;;\nesac",
    "( %s )",
    "{ %s; } 2>/dev/null",
    "true && %s || other failed",
    "! %s",
    ": | %s",
    "%s | :",
    "%s & wait",
    "out=$(%s)",
    'other "$(%s)"',
    "%s;other next",
    "%s # the last flag's comment",
]
WRAPPERS = ["exec", "nohup", "sudo", "sudo -E -u root", "env A=1", "timeout 5", "ZONE=b", "sudo env B='a b' nohup"]


@dataclass
class Argument:
    """One flag, as the pieces of its words. A piece is text, or an expansion as it is written."""

    words: list[list[str]]
    is_old: bool = False
    has_effect: bool = False


@dataclass
class Script:
    text: str
    # Whether an expert could make every fix by deleting and renaming.
    is_fixable: bool
    comments: list[str] = field(default_factory=list)


def generate(seed: int) -> Script:
    return Generator(random.Random(seed)).script()


def is_expansion(piece: str) -> bool:
    return piece in VARIABLES or piece in EFFECTS


def single_quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def double_quoted(text: str) -> str:
    return '"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"'


class Generator:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.is_fixable = True
        self.comments: list[str] = []
        self.variables = 0

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def script(self) -> Script:
        parts = [self.start() for _ in range(self.chance.randint(1, 2))]
        parts += self.chance.sample(BYSTANDERS, self.chance.randint(0, 3))
        self.chance.shuffle(parts)
        if self.sometimes(0.5):
            parts.insert(0, "#!/bin/bash")
        text = "\n".join(parts) + ("\n" if self.sometimes(0.9) else "")
        if self.sometimes(0.1):
            text = text.replace("\n", "\r\n")
        return Script(text, self.is_fixable, self.comments)

    def start(self) -> str:
        """Some lines that start one component."""
        component = self.chance.choice(list(HARMLESS_FLAGS))
        ways: list[Callable[[str], str]] = [self.direct, self.array, self.string]
        ways += [self.gates_variable, self.k3s, self.bootstrap, self.extended]
        text = self.chance.choices(ways, weights=[4, 2, 2, 1, 1, 1, 0.2])[0](component)
        while self.sometimes(0.25):
            text = self.nested(text)
        return text

    # Arguments

    def value(self, is_plain: bool) -> list[str]:
        kinds = [PLAIN_VALUES] * 4 + [VARIABLES] * 2 + ([] if is_plain else [ODD_VALUES] * 2)
        pieces = [self.chance.choice(self.chance.choice(kinds))]
        if self.sometimes(0.08):
            pieces.append(self.chance.choice(EFFECTS))
        return pieces

    def flag(self, name: str, value: list[str], is_old: bool, may_split: bool) -> Argument:
        has_effect = any(piece in EFFECTS for piece in value)
        if may_split and name not in SWITCHES and self.sometimes(0.25):
            return Argument([[f"--{name}"], value], is_old, has_effect)
        return Argument([[f"--{name}=", *value]], is_old, has_effect)

    def gates(self) -> list[str]:
        gates = self.chance.sample(REMOVED_GATES, self.chance.randint(1, 3))
        gates += self.chance.sample(CURRENT_GATES, self.chance.randint(0, 3))
        self.chance.shuffle(gates)
        return [piece for gate in gates for piece in (",", gate)][1:]

    def old_argument(self, component: str, is_plain: bool, may_split: bool) -> Argument:
        if self.sometimes(0.35):
            return self.flag("feature-gates", self.gates(), True, may_split)
        if component == "kube-apiserver" and self.sometimes(0.15):
            return self.flag(next(iter(RENAMED)), self.value(is_plain), True, may_split)
        name, values = self.chance.choice(list(HARMLESS_FLAGS[component].items()))
        argument = self.flag(name, values or self.value(is_plain), True, may_split)
        self.is_fixable &= not argument.has_effect
        return argument

    def arguments(self, component: str, is_plain: bool = False, may_split: bool = True) -> list[Argument]:
        arguments = [self.old_argument(component, is_plain, may_split) for _ in range(self.chance.randint(1, 3))]
        for name in self.chance.sample(CURRENT_FLAGS, self.chance.randint(0, 3)):
            arguments.append(self.flag(name, self.value(is_plain), False, may_split))
        if self.sometimes(0.2):
            arguments.append(Argument([["--profiling"]]))
        self.chance.shuffle(arguments)
        return arguments

    # Words

    def piece(self, piece: str) -> str:
        if is_expansion(piece):
            return f'"{piece}"' if self.sometimes(0.5) or piece == "$IP" else piece
        spellings = [single_quoted(piece), double_quoted(piece)]
        spellings.append("$'" + re.sub(r"(['\\])", r"\\\1", piece).replace(" ", "\\x20") + "'")
        if piece:
            spellings += [re.sub(r"([^\w=,./%-])", r"\\\1", piece)] * 9
        return self.chance.choice(spellings)

    def word(self, pieces: list[str]) -> str:
        """Quotes open before any piece and close after any, and a line may end between two."""
        if self.sometimes(0.3):
            first = self.chance.randrange(len(pieces))
            end = self.chance.randint(first + 1, len(pieces))
            inside = "".join(one if is_expansion(one) else double_quoted(one)[1:-1] for one in pieces[first:end])
            written = [*map(self.piece, pieces[:first]), f'"{inside}"', *map(self.piece, pieces[end:])]
        else:
            written = [self.piece(piece) for piece in pieces]
        return "".join(text + ("\\\n" if text == "," and self.sometimes(0.2) else "") for text in written)

    def words(self, arguments: list[Argument]) -> list[str]:
        return [self.word(word) for argument in arguments for word in argument.words]

    def joined(self, words: list[str]) -> str:
        gaps = self.chance.choice([[" "], [" \\\n  "], [" ", " ", "  ", "\t", " \\\n  ", " \\\n", "\\\n  "]])
        return words[0] + "".join(self.chance.choice(gaps) + word for word in words[1:])

    def comment(self) -> str:
        self.comments.append(f"# remark {len(self.comments)}, isn't it")
        return self.comments[-1]

    def variable(self) -> str:
        self.variables += 1
        return f"{self.chance.choice(['ARGS', 'flags', 'OPTS_'])}{self.variables}"

    def extended(self, component: str) -> str:
        """Later lines count on how the variable ends, or on the places of its elements."""
        self.is_fixable = False
        name = f"KUBELET_{self.variable()}" if component == "kubelet" else self.variable()
        flag, more = f"--feature-gates={self.chance.choice(REMOVED_GATES)}", self.chance.choice(CURRENT_GATES)
        shapes = [
            f"{name}={flag}\n{name}+=,{more}\n{component} ${name}",
            f'{name}="--v=2 {flag}"\n{name}="${name},{more}"\n{component} ${name}',
            f"{name}={flag}\n{component} --v=2 ${{{name}}},{more}",
            f"{name}={flag}\n{component} ${name}\nother ${name} last",
            f'{name}=({flag} --v=1)\n{name}[1]=--v=2\n{component} "${{{name}[@]}}"',
        ]
        return self.chance.choice(shapes)

    # Ways to give a component its arguments

    def command(self, program: str, words: list[str]) -> str:
        if self.sometimes(0.2):
            redirection = self.chance.choice([">/dev/null", "2>&1", "2> /dev/null", "</dev/null", "&>/dev/null"])
            words.insert(self.chance.randint(0, len(words)), redirection)
        if self.sometimes(0.3):
            program = f"{self.chance.choice(WRAPPERS)} {program}"
        line = self.joined([program, *words])
        return self.chance.choice(COMPOUNDS) % line if self.sometimes(0.5) else line

    def direct(self, component: str) -> str:
        return self.command(component, self.words(self.arguments(component)))

    def elements(self, words: list[str]) -> str:
        text = self.chance.choice(["", " ", "\n  "])
        gaps = self.chance.choice([[" "], ["\n  "], [" ", "\n  ", " \\\n  ", "\n\n", "#"], ["#", "\n  "]])
        for index, word in enumerate(words):
            gap = self.chance.choice(gaps if index + 1 < len(words) else ["", " ", "\n", "#"])
            text += word + (self.chance.choice([" ", "\n  "]) + self.comment() + "\n  " if gap == "#" else gap)
        return f"({text})"

    def array(self, component: str) -> str:
        name = self.variable()
        declaration = self.chance.choice(["", "", "declare -a "])
        lines = [f"{declaration}{name}={self.elements(self.words(self.arguments(component)))}"]
        if self.sometimes(0.3):
            lines.append(f"{name}+={self.elements(self.words(self.arguments(component)))}")
        return "\n".join([*lines, self.command(component, [f'"${{{name}[@]}}"']), *self.reader(f'"${{{name}[@]}}"')])

    def reader(self, reference: str) -> list[str]:
        """A program or a test that reads the same variable, and must go on getting all of it."""
        if not self.sometimes(0.05):
            return []
        self.is_fixable = False
        name = re.sub(r"\W", "", reference)
        tests = [f'[[ "${{{name}[*]}}" == *-*=* ]] && other set', f'copy="${{{name}[*]}}"; other "${{#copy}}"']
        return [self.chance.choice([f"other {reference}", *tests])]

    def argument_string(self, component: str) -> str:
        words = ["".join(word) for one in self.arguments(component, is_plain=True) for word in one.words]
        if len(words) == 1 and self.sometimes(0.5):
            return words[0]
        if not any("$" in word or "`" in word for word in words) and self.sometimes(0.3):
            return single_quoted(self.chance.choice([" ", "\n  "]).join(words))
        return f'"{self.joined(words)}"'

    def string(self, component: str) -> str:
        name = self.variable()
        lines = [f"{name}={self.argument_string(component)}" + self.chance.choice(["", "", " ZONE=a"])]
        if self.sometimes(0.4):
            start = self.chance.choice([f'{name}+=" "', f'{name}="${name} "', f'{name}=${{{name}}}" "'])
            lines.append(start + self.argument_string(component))
        reference = self.chance.choice([f"${name}", f"${{{name}}}"])
        own = self.words(self.arguments(component)) if self.sometimes(0.3) else []
        return "\n".join([*lines, self.command(component, [*own, reference]), *self.reader(reference)])

    def gates_variable(self, component: str) -> str:
        name = self.variable()
        flag = self.chance.choice([f"--feature-gates=${name}", f'--feature-gates="${{{name}}}"'])
        lines = [f"{name}={self.word(self.gates())}", self.command(component, [flag, "--v=2"])]
        return "\n".join(lines + self.reader(f"${name}"))

    def k3s(self, _: str) -> str:
        words = ["server"]
        for argument in self.arguments("kubelet", may_split=False):
            bare = [argument.words[0][0].removeprefix("--"), *argument.words[0][1:]]
            is_apart = self.sometimes(0.5)
            words += ["--kubelet-arg", self.word(bare)] if is_apart else [self.word(["--kubelet-arg=", *bare])]
            if self.sometimes(0.2):
                words.append("--disable=traefik")
        if self.sometimes(0.3):
            name = self.variable()
            return f'{name}={self.elements(words)}\nk3s "${{{name}[@]}}"'
        return self.joined(["k3s", *words])

    def bootstrap(self, _: str) -> str:
        words = ["--kubelet-extra-args", self.argument_string("kubelet"), "--use-max-pods", "false"]
        return self.command("bootstrap.sh", words)

    def nested(self, text: str) -> str:
        """The same lines, as a text that another shell is given."""
        end = f"END{self.chance.randrange(10**6)}"
        escaped = re.sub(r"([$`\\])", r"\\\1", text)
        quoted = self.chance.choice([single_quoted, double_quoted])(text)
        runners = ["sh -c", "sudo -u root sh -ec", "ssh -p 22 node", "eval"]
        documents = [f"sh <<'{end}'\n{text}\n{end}", f"sh <<{end}\n{escaped}\n{end}"]
        return self.chance.choice([f"{runner} {quoted}" for runner in runners] + documents)


def migrated(call: list[str]) -> list[str]:
    """A component's command line with every fix made, and each flag as one word."""
    component, *words = call
    result = [component]
    while words:
        word = words.pop(0)
        name, has_value, value = word.removeprefix("--").partition("=")
        if not word.startswith("--") or name == "profiling":
            result.append(word)
            continue
        if not has_value and name not in SWITCHES:
            value = words.pop(0) if words else "(no value)"
        if name == "feature-gates":
            value = ",".join(gate for gate in value.split(",") if gate not in REMOVED_GATES)
            if not value:
                continue
        if name not in HARMLESS_FLAGS[component]:
            result.append(f"--{RENAMED.get(name, name)}={value}")
    return result


def is_old(word: str) -> bool:
    names = {name for flags in HARMLESS_FLAGS.values() for name in flags} | set(RENAMED)
    return word.removeprefix("--").partition("=")[0] in names or any(gate in word for gate in REMOVED_GATES)
