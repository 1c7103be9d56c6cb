"""The Python packages stand in one order, so that no two of them import each other."""

import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
#: A package may import those before it. The definitions are all modules that are not named here.
LAYERS = [
    "errors cores arithmetic",
    "numerics",
    "definitions",
    "io",
    "online",
    "lean",
    "hunt.notions",
    "hunt.statements",
    "hunt.search",
    "hunt",
    "reports",
    "experiments",
    "commands",
    "cli",
]
DEPTH = {package: depth for depth, layer in enumerate(LAYERS) for package in layer.split()}


def package(module):
    """The package of a name under `harness`, or the module itself if it stands alone."""
    parts = module.split(".")[1:]
    return ".".join(parts[:2]) if ".".join(parts[:2]) in DEPTH else parts[0]


def imported(source):
    """The names under `harness` that a source imports, inside its functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (prefix + alias.name for alias in node.names)
            yield from (name for name in names if name.startswith("harness."))


def points_down(module, other):
    own, theirs = (DEPTH.get(package(name), DEPTH["definitions"]) for name in (module, other))
    return theirs > own


EDGES = [
    (".".join(file.relative_to(ROOT).with_suffix("").parts), name)
    for file in ROOT.glob("harness/**/*.py")
    for name in imported(file.read_text(encoding="utf-8"))
]


def test_a_package_imports_only_those_before_it():
    assert EDGES
    assert [edge for edge in EDGES if points_down(*edge)] == []


def test_no_packages_import_each_other():
    graph = graphlib.TopologicalSorter()
    for module, other in EDGES:
        graph.add(package(module), *{package(other)} - {package(module)})
    graph.prepare()  # It raises an error that names a cycle.
    assert "errors" in graph.get_ready()


@pytest.mark.parametrize(
    ("module", "source", "allowed"),
    [
        ("harness.hunt.report", "from harness.hunt.search import plan", True),
        ("harness.hunt.search.plan", "from harness.hunt import report", False),
        ("harness.lean.audit", "def f():\n    import harness.hunt.notions", False),
        ("harness.numerics.jit", "from harness import chain", False),
    ],
)
def test_the_rule(module, source, allowed):
    (name,) = imported(source)
    assert points_down(module, name) != allowed
