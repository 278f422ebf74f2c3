"""Deletes or weakens one clause or directive of a C, C++ or Fortran program at a time."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

# The weaker clauses for each, with the kind of finding that each should give.
WEAKER = {
    "copy": [("copyin", "stale-on-host"), ("copyout", "uninitialized")],
    "copyin": [("create", "uninitialized")],
    "copyout": [("create", "stale-on-host")],
    "firstprivate": [("private", "uninitialized")],
}
UPDATES = {"device": "stale-on-device", "self": "stale-on-host", "host": "stale-on-host"}
MAPPINGS = {"copy", "copyin", "copyout", "create"}


@dataclass(frozen=True)
class Mutant:
    line: int
    operator: str
    # Right answers. No variables means that the directive names none.
    kinds: tuple[str, ...]
    variables: tuple[str, ...]
    # The directive's new text, and the clause or item that differs.
    text: str = ""
    target: str = ""


def outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def variable_of(item: str) -> str:
    return re.split(r"[\[(]", item)[0].strip()


def halved(item: str) -> str:
    """Gives the section with half of its slowest dimension, or "" for a bare name."""
    shorter, count = re.subn(r"\[([^\]:]*):([^\]]+)\]", r"[\1:(\2) / 2]", item, count=1)
    if not count:
        shorter, count = re.subn(r"([^(,:]+):([^(),:]+)\)$", r"\1:(\1 + \2) / 2)", item)
    return shorter if count else ""


def item_mutants(base: Mutant, words: list[str], index: int) -> Iterator[Mutant]:
    """Changes each variable of the clause `words[index]`."""
    name, _, arguments = words[index].partition("(")
    prefix = ""
    if name == "reduction":
        prefix, _, arguments = arguments.partition(":")
        prefix += ":"
    items = outside_brackets(arguments[:-1], ",")
    for item in items:
        others = ", ".join(other for other in items if other != item)
        kept = words[:index] + [f"{name}({prefix}{others})"] * bool(others) + words[index + 1:]

        def change(operator: str, clause: str, *kinds: str) -> Mutant:
            text = " ".join([*kept, clause])
            if words[0] == "update" and not re.search(r"\b(device|self|host)\(", text):
                text = ""
            variable = variable_of(item)
            return Mutant(base.line, operator, kinds, (variable,), text, variable)

        if words[0] == "update" and name in UPDATES:
            yield change("update deleted", "", UPDATES[name])
            if halved(item):
                yield change("update shortened", f"{name}({halved(item)})", UPDATES[name])
        elif name == "private":
            yield change("private deleted", "", "race")
        elif name == "reduction":
            yield change("reduction deleted", "", "race", "lost-write")
        for weaker, kind in WEAKER.get(name, []):
            written = "delete" if words[0] == "exit" else weaker
            yield change(f"{name} to {weaker}", f"{written}({item})", kind)
        if name in MAPPINGS and words[0] != "exit" and halved(item):
            yield change("section shortened", f"{name}({halved(item)})", "not-present")


def directive_mutants(line: int, text: str, statement: str) -> Iterator[Mutant]:
    words = outside_brackets(re.sub(r"\s+\(", "(", text), " ")
    base = Mutant(line, "", (), ())
    if words[0] == "atomic":
        subscript = r"\[[^\[\]]*\]|(?<=\w)\([^()]*\)"
        while re.search(subscript, statement):
            statement = re.sub(subscript, "", statement)
        changed = re.findall(r"([\w.%>-]*\w)\s*(?:\+\+|--|[-+*|&^]?=)", statement)
        yield Mutant(line, "atomic deleted", ("race",), tuple(changed))
        return
    for index, word in enumerate(words):
        rest = " ".join(words[:index] + words[index + 1:]) if index else ""
        if re.match(r"wait\b", word):
            yield replace(base, operator="wait deleted", kinds=("missing-wait",), text=rest)
        elif word == "seq" and words[0] != "routine":
            yield replace(base, operator="seq deleted", kinds=("race",), text=rest)
        elif "(" in word:
            yield from item_mutants(base, words, index)


@dataclass(frozen=True)
class Language:
    sentinel: str
    # Finds a directive's text, and looks ahead at the next line.
    directive: str
    continuation: str


C = Language("#pragma acc", r"^[ \t]*#pragma acc ((?:.*\\\n)*.*)\n(?=(.*))", r"\\\n")
FORTRAN = Language(
    "!$acc", r"(?i)^[ \t]*!\$acc (?!end)((?:.*&\n)*.*)\n(?=(.*))", r"(?i)&\n\s*!\$acc&?"
)


def sites(source: str, language: Language) -> Iterator[tuple[re.Match[str], str, Mutant]]:
    """Gives each mutant, after its directive's place and text."""
    for found in re.finditer(language.directive, source, re.M):
        text = " ".join(re.sub(language.continuation, " ", found[1]).split())
        line = source.count("\n", 0, found.start()) + 1
        for mutant in directive_mutants(line, text, found[2]):
            yield found, text, mutant


def replaced(source: str, found: re.Match[str], text: str) -> str:
    """Lines keep their numbers."""
    return source[: found.start()] + text + "\n" * found[0].count("\n") + source[found.end():]


def mutate(source: str, language: Language) -> Iterator[tuple[Mutant, str]]:
    """Gives each mutant with its source."""
    for found, _, mutant in sites(source, language):
        directive = f"{language.sentinel} {mutant.text}" if mutant.text else ""
        yield mutant, replaced(source, found, directive)


def mutate_late(source: str, seed: int) -> Iterator[tuple[Mutant, str]]:
    """Gives mutants of a C program that are right until a random step.

    The program counts `step` up to `Steps`. Only a directive that stands alone or an `atomic`
    can change in mid-run with no new region, which would be traced for being new.
    """
    steps = re.search(r"\bSteps = (\d+)", source)
    assert steps, "a long run must define Steps"
    draw = random.Random(seed)
    for found, text, mutant in sites(source, C):
        first = draw.randrange(int(steps[1]) // 4, int(steps[1]) * 9 // 10)
        right = f'if (step < {first}) {{ _Pragma("acc {text}")'
        if text.startswith("atomic"):
            both = f"{right} {found[2].strip()} }} else"
        elif text.startswith(("update", "wait")):
            wrong = f'_Pragma("acc {mutant.text}")' if mutant.text else ""
            both = f"{right} }} else {{ {wrong} }}"
        else:
            continue
        late = replace(mutant, target=f"{mutant.target} from step {first}".strip())
        yield late, replaced(source, found, both)
