"""The tests written in Lean, and the rules that the library's sources keep."""

import json
import re
from pathlib import Path

import pytest

from harness.lean.compiled import module_path, source_modules
from scripts.imports import root_module

ROOT = Path(__file__).parent.parent


def sources(library):
    modules = source_modules(ROOT, library)
    return {module: ROOT / f"{module_path(module)}.lean" for module in modules}


LIBRARY, HUNT = sources("Formal"), sources("Hunt")
SOURCES = [*LIBRARY.values(), *HUNT.values(), *sources("FormalMathlib").values()]
LEAN_TESTS = sorted(ROOT.glob("tests/lean/*.lean"))
LAYERS = [
    "Foundation",
    "Chain",
    "MDP",
    "DQ TD PlugIn DRL Textbook Online Generative Offline Linear Policy",
    "Meta",
    "Main",
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer.split()}


def imports(file):
    pattern = r"^(?:public +)?(?:meta +)?import +(?:all +)?([\w.]+)"
    return re.findall(pattern, file.read_text(encoding="utf-8"), re.MULTILINE)


def library_imports(file, libraries=("Formal",)):
    return [module for module in imports(file) if module.split(".")[0] in libraries]


def may_import(module, other):
    """Within a folder, or from an earlier layer. So no paper imports another."""
    own, theirs = (name.partition(".")[2].partition(".")[0] for name in (module, other))
    return own == theirs or DEPTH.get(theirs, len(LAYERS)) < DEPTH[own]


def lines_where(condition, files):
    return [
        f"{file.relative_to(ROOT)}:{number}"
        for file in files
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if condition(line)
    ]


def complaints(lean, file):
    """Lean's errors and warnings on a file."""
    if modules := library_imports(file, ("Formal", "Hunt")):
        lean.build(*(f"+{module}" for module in modules))
    process = lean.run_file(file, "--json", "-DautoImplicit=false")
    messages = [json.loads(line) for line in process.stdout.splitlines()]
    found = [f"{m['pos']['line']}: {m['data']}" for m in messages if m["severity"] != "information"]
    return found or ([process.stderr] if process.returncode else [])


@pytest.mark.parametrize("file", LEAN_TESTS, ids=lambda file: file.name)
def test_a_lean_test_compiles_without_errors_or_warnings(lean, file):
    assert complaints(lean, file) == []


def test_errors_and_warnings_are_both_noticed(lean, tmp_path):
    file = tmp_path / "Bad.lean"
    file.write_text("example : 1 = 2 := sorry\n#eval 1\n#guard 1 = 2\n")
    assert [complaint[0] for complaint in complaints(lean, file)] == ["1", "3"]


def test_lines_fit_in_100_characters():
    files = [*SOURCES, *LEAN_TESTS, *ROOT.glob("examples/**/*.lean")]
    files += ROOT.glob("tests/mathlib/*.lean")
    assert lines_where(lambda line: len(line) > 100, files) == []


def test_no_heartbeat_limit_is_changed():
    files = [*SOURCES, ROOT / "lakefile.lean"]
    assert lines_where(lambda line: "maxheartbeats" in line.lower(), files) == []


def test_imports_respect_the_layers():
    modules = LIBRARY.keys() - {"Formal"}
    assert {module.split(".")[1] for module in modules} <= DEPTH.keys()
    edges = [(module, other) for module in modules for other in library_imports(LIBRARY[module])]
    assert edges
    assert [edge for edge in edges if not may_import(*edge)] == []


@pytest.mark.parametrize(
    ("module", "other", "allowed"),
    [
        ("Formal.DQ.Bias", "Formal.DQ.Defs", True),
        ("Formal.Main", "Formal.TD.Defs", True),
        ("Formal.DQ.Bias", "Formal.TD.Defs", False),
        ("Formal.Foundation.Sum", "Formal.Chain.Mixing", False),
        ("Formal.Main", "Formal", False),
    ],
)
def test_the_layer_rule(module, other, allowed):
    assert may_import(module, other) == allowed


def test_the_hunt_imports_leans_core_alone():
    roots = {module.split(".")[0] for file in HUNT.values() for module in imports(file)}
    assert {"Hunt", "Lean"} <= roots <= {"Hunt", "Lean", "Std", "Init"}


def prefixed(modules):
    """The modules whose name starts with a neighbour's, where a folder should group them."""
    return [m for m in modules for other in modules if re.match(rf"{re.escape(other)}[A-Z]", m)]


def test_the_tools_are_grouped_by_folders_and_not_by_prefixes():
    assert prefixed(["A.Export", "A.ExportTerm", "A.Export.Tree"]) == ["A.ExportTerm"]
    assert prefixed([*HUNT, *sources("Formal.Meta")]) == []


def test_the_root_module_imports_every_other():
    assert LIBRARY["Formal"].read_text(encoding="utf-8") == root_module(ROOT), "run `make imports`"
