"""Read a model's keys from a file or from Gymnasium. Numerals stay as text, so none is rounded."""

import json
import tomllib
import zipfile
import zlib
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.io import limits, tables

TABLES = (".csv", ".tsv", ".txt")


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{path} is past the limit of {limits.FILE_BYTES:,} bytes")
    return data


def text(path: Path) -> str:
    """A text file's content. Bytes that are not Unicode can only be in labels, and are escaped."""
    data = _bytes(path)
    return data.decode(json.detect_encoding(data), errors="backslashreplace")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if key in keys:
            raise InputError(f"the key {key!r} is given twice")
        keys[key] = value
    return keys


def _json(content: str) -> Any:
    return json.loads(
        content, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique
    )


def _npz(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.at_most(f"the unpacked size of {path}", size, 2 * limits.FILE_BYTES)
    with np.load(path, allow_pickle=False) as arrays:
        return {key: np.asarray(arrays[key])[()] for key in arrays}


def _gym(name: str) -> dict[str, Any]:
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: sources need Gymnasium: pip install 'formal-rl[gym]'") from None
    if ":" in name:  # Gymnasium would import the module before the colon.
        raise InputError(f"gym:{name} is not the name of a registered environment")
    try:
        table = getattr(gymnasium.make(name).unwrapped, "P", None)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"gym:{name}: {error}") from None
    if table is None:
        raise InputError(f"gym:{name} has no table of transitions")

    def intended(p: float) -> str:
        simple = Fraction(p).limit_denominator(10_000)
        return str(simple if abs(simple - p) < 1e-15 else p)

    return {
        "table": [
            [[[intended(p), *rest] for p, *rest in table[s][a]] for a in range(len(table[s]))]
            for s in range(len(table))
        ]
    }


def read(source: str) -> dict[str, Any]:
    """The keys of a JSON, TOML or `.npz` file, of a CSV matrix (as `P`), or of `gym:NAME`."""
    if source.startswith("gym:"):
        return _gym(source.removeprefix("gym:"))
    path = Path(source)
    suffix = path.suffix.lower()
    if suffix not in (".json", ".toml", ".npz", *TABLES):
        raise InputError(f"{source}: expected a .json, .toml, .npz or .csv file, or gym:NAME")
    try:
        if suffix in TABLES:
            return {"P": tables.matrix(text(path))}
        if suffix == ".npz":
            return _npz(path)
        keys = (
            _json(text(path)) if suffix == ".json" else tomllib.loads(text(path), parse_float=str)
        )
    except InputError:
        raise
    except (ValueError, OSError, EOFError, MemoryError, RuntimeError) as error:
        raise InputError(f"cannot read {source}: {error}") from None
    except (zipfile.BadZipFile, zlib.error):
        raise InputError(f"cannot read {source}: it is not a whole .npz archive") from None
    if not isinstance(keys, dict):
        raise InputError(f'{source} must hold named keys, such as {{"P": [[...], ...]}}')
    return keys


def _setting(option: str) -> tuple[str, Any]:
    """The key and value of `KEY=VALUE`. A list is written as in JSON."""
    key, equals, value = (part.strip() for part in option.partition("="))
    if not equals:
        raise InputError(f"--set {option}: expected KEY=VALUE")
    try:
        return key, _json(value) if value.startswith(("[", "{", '"')) else value
    except (ValueError, RecursionError) as error:
        raise InputError(f'--set {key}: {error}; in a list, quote fractions: ["1/3"]') from None


def model(source: str, settings: list[str]) -> dict[str, Any]:
    """The keys of a source, under those of `--set`. A file of transitions is read in its place."""
    keys, given = read(source), dict(map(_setting, settings))
    keys |= given
    if isinstance(name := keys.get("transitions"), str):
        folder = Path() if "transitions" in given else Path(source).parent
        keys["transitions"] = tables.transitions(text(folder / name))
    return keys
