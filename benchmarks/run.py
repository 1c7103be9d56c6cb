"""Run the benchmarks beside this file and print their tables in Markdown.

A benchmark is a module here with a function `rows()` that yields dictionaries with the same keys.
The first line of its docstring is the title of its table. Arguments choose modules by name.
"""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

from harness.io.output import table


def main(names: list[str]) -> None:
    """Print the table of each named benchmark, or of all."""
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.")
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    for name in names or found:
        module = importlib.import_module(name)
        if hasattr(module, "rows"):
            title = (module.__doc__ or name).splitlines()[0].rstrip(".")
            print(f"\n### {title}\n\n{table(list(module.rows()), 'github')}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
