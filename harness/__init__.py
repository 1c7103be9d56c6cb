"""The definitions of the Lean library `Formal`, evaluated on floats and on exact numbers.

Nothing is imported until it is used, so that the command line starts at once.

>>> import harness
>>> harness.stationary([[0.5, 0.5], [0.5, 0.5]]).tolist()
[0.5, 0.5]
"""

import importlib
from typing import Any

_FUNCTIONS = {
    "InputError": "errors",
    "estimate": "reports",
    "exact": "arithmetic",
    "group_inverse": "chain",
    "mixing_constants": "mixing",
    "simulate": "simulation",
    "stationary": "chain",
    "stationary_laws": "chain",
    "value": "mdp",
}
_MODULES = (
    "chain",
    "dq",
    "drl",
    "episodic",
    "generative",
    "linear",
    "mdp",
    "mixing",
    "offline",
    "online",
    "plugin",
    "policy",
    "simulation",
    "td",
)

__all__ = [*_FUNCTIONS, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _FUNCTIONS:
        found = getattr(importlib.import_module(f"{__name__}.{_FUNCTIONS[name]}"), name)
        return globals().setdefault(name, found)  # The next use does not come here.
    if name in _MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
