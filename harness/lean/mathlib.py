"""The record of the last check of `FormalMathlib/`: against which Mathlib, and of which sources.

The ordinary build has no Mathlib, so it cannot repeat that check. `python -m scripts.mathlib` makes
it and writes the record, and `describe` says whether the record still speaks of today's sources.
"""

import json
from pathlib import Path
from typing import TypedDict

from harness.lean.compiled import digest, source_imports, source_modules

BRIDGE = "FormalMathlib"
RECORD = Path(__file__).with_name("mathlib.json")
#: The environment variable that names a Lake project with Mathlib built, which requires this one.
SETTING = "FORMAL_RL_MATHLIB_PROJECT"
#: How many changed files a sentence names before it counts the rest.
NAMED = 3


class Record(TypedDict):
    """What was checked against what."""

    #: The repository and commit of Mathlib, and anything that was altered in it.
    mathlib: str
    #: A hash of each file that the check rested on, by its path in the checkout.
    sources: dict[str, str]


def sources(root: Path) -> dict[str, str]:
    """Hash the toolchain's pin, the bridge, and each module of ours that it imports, by path.

    Line endings do not count.
    """
    hashes: dict[str, str] = {}
    pending = ["lean-toolchain", *map(_path, source_modules(root, BRIDGE))]
    while pending:
        path = pending.pop()
        if path not in hashes and (root / path).is_file():
            text = (root / path).read_text(encoding="utf-8")
            hashes[path] = digest([text])
            pending += map(_path, source_imports(text))
    return dict(sorted(hashes.items()))


def write(root: Path, mathlib: str, file: Path = RECORD) -> None:
    """Record that the sources under `root` passed the check against `mathlib`."""
    record = Record(mathlib=mathlib, sources=sources(root))
    file.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def describe(root: Path | None, file: Path = RECORD) -> str:
    """Say what the bridge was checked against, and what has changed in the checkout `root` since.

    With no checkout, as in an installed package, there is nothing to compare.
    """
    record: Record = json.loads(file.read_bytes())
    checked = f"{BRIDGE} was not checked now. It was last checked against {record['mathlib']}."
    if root is None:
        return checked
    then, now = record["sources"], sources(root)
    changed = sorted(path for path in then | now if then.get(path) != now.get(path))
    if not changed:
        return f"{checked} Its sources are the same as then."
    rest = f" and {len(changed) - NAMED} more" if len(changed) > NAMED else ""
    return f"{checked} Its sources have changed since: {', '.join(changed[:NAMED])}{rest}."


def _path(module: str) -> str:
    return module.replace(".", "/") + ".lean"
