"""MathJax, fonts, plots and hunts. What is slow to make is kept under a hash of its inputs."""

import base64
import contextlib
import functools
import hashlib
import importlib
import io
import json
import multiprocessing
import shutil
import subprocess
import tarfile
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib
from tqdm import tqdm

from blueprint import hunts
from blueprint.entries import BlueprintError
from harness.cores import cores
from harness.io import output
from harness.lean.catalogue import Result
from harness.lean.compiled import digest

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / "blueprint" / "cache"
MATHJAX = "mathjax@3.2.2"
MATHJAX_SHA512 = (
    "Bt+SSVU8eBG27zChVewOicYs7Xsdt40qm4+UpHyX7k0/O9NliPc+x77k1/FEsPsjKPZGJvtRZM1vO+geW0OhGw=="
)
#: The parts of MathJax that the site loads, and its licence.
MATHJAX_FILES = ("LICENSE", "es5/tex-chtml-full.js", "es5/output/chtml/fonts/woff-v2/")
#: The fonts of Lean code, which come with Matplotlib, and their licences.
FONT_FILES = ("DejaVuSansMono.ttf", "STIXGeneral.ttf", "LICENSE_DEJAVU", "LICENSE_STIX")


def cached(name: str, inputs: list[str], make: Callable[[], bytes]) -> Path:
    """The file `name`, which is made anew, in place of the old one, when the inputs change."""
    file = CACHE / name / digest(inputs)
    if not file.exists():
        content = make()
        shutil.rmtree(file.parent, ignore_errors=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        output.write(file, content)
    return file


@functools.cache
def _code(*patterns: str) -> str:
    """A hash of these files and of the pinned versions."""
    files = [file for pattern in ("requirements.lock", *patterns) for file in ROOT.glob(pattern)]
    return digest(file.read_text(encoding="utf-8") for file in sorted(files))


def _run(*command: str | Path) -> None:
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    if process.returncode != 0:
        raise BlueprintError(f"{' '.join(map(str, command))} failed:\n{process.stderr.strip()}")


def _fetch_mathjax() -> bytes:
    if not (npm := shutil.which("npm")):
        raise BlueprintError(f"the first build needs npm, to fetch {MATHJAX}")
    with TemporaryDirectory() as folder:
        _run(npm, "pack", MATHJAX, "--pack-destination", folder)
        archive = next(Path(folder).iterdir()).read_bytes()
    if base64.b64encode(hashlib.sha512(archive).digest()).decode() != MATHJAX_SHA512:
        raise BlueprintError(f"the {MATHJAX} that npm fetched has the wrong checksum")
    return archive


def install_mathjax(target: Path) -> None:
    """Copy MathJax into a folder. Only the first call needs npm and a network."""
    with tarfile.open(cached("mathjax", [MATHJAX_SHA512], _fetch_mathjax)) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if name.startswith(MATHJAX_FILES) and (content := archive.extractfile(member)):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (target / name).write_bytes(content.read())


def install_fonts(target: Path) -> None:
    """Copy the fonts into a new folder. A reader's own may lack some of Lean's symbols."""
    target.mkdir()
    for name in FONT_FILES:
        shutil.copy(Path(matplotlib.get_data_path(), "fonts", "ttf", name), target)


def plot(name: str) -> Path:
    """The SVG of `formal-rl reproduce NAME`."""

    def make() -> bytes:
        experiment = importlib.import_module(f"harness.experiments.{name}")
        with contextlib.redirect_stderr(io.StringIO()):  # Hides its own progress bar.
            image: bytes = experiment.PLOT.render(experiment.run(seed=0)["rows"], "svg")
        return image

    return cached(f"plots/{name}", [_code("harness/**/*.py", "blueprint/assets.py")], make)


def hunted(result: Result) -> hunts.Hunted:
    """What a short seeded hunt finds for a result."""
    code = _code("harness/**/*.py", "blueprint/hunts.py")
    inputs = [code, json.dumps(result["tree"], sort_keys=True)]
    file = cached(f"hunts/{result['id']}", inputs, lambda: json.dumps(hunts.run(result)).encode())
    outcome: hunts.Hunted = json.loads(file.read_bytes())
    return outcome


def measured(
    experiments: list[str], results: list[Result]
) -> tuple[dict[str, Path], dict[str, hunts.Hunted]]:
    """The plot of each experiment by name, and the hunt of each result by id, on all cores."""
    with ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn")) as pool:
        plots = {name: pool.submit(plot, name) for name in dict.fromkeys(experiments)}
        found = {result["id"]: pool.submit(hunted, result) for result in results}
        jobs: dict[Future[Any], str] = {job: f"the plot {name}" for name, job in plots.items()}
        jobs |= {job: f"the hunt of {id_}" for id_, job in found.items()}
        try:
            for job in tqdm(as_completed(jobs), "plots and hunts", len(jobs), disable=None):
                if error := job.exception():
                    raise BlueprintError(f"{jobs[job]} failed: {error}") from error
        finally:
            pool.shutdown(cancel_futures=True)
    return (
        {name: job.result() for name, job in plots.items()},
        {id_: job.result() for id_, job in found.items()},
    )
