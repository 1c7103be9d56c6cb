"""Read a model's keys from a file or from Gymnasium. Numerals stay as text, so none is rounded."""

import io
import json
import tomllib
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.io import columns, gym, limits, tables

TABLES = (".csv", ".tsv", ".txt")
ARRAYS = (".npz", ".npy", ".mtx")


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


def _arrays(path: Path) -> Any:
    """The array or sparse matrix in a file, or the named arrays of an `.npz` archive."""
    data, suffix = io.BytesIO(_bytes(path)), path.suffix.lower()
    if suffix == ".npy":
        return np.lib.format.read_array(data, allow_pickle=False)
    if suffix == ".mtx":
        from scipy.io import mmread

        # SciPy's reader crashes on a last line that is cut off within a number.
        return mmread(io.BytesIO(data.getvalue() + b"\n"), spmatrix=False)
    with zipfile.ZipFile(data) as archive:
        size = sum(member.file_size for member in archive.infolist())
        is_sparse = {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist())
    limits.at_most(f"the unpacked size of {path}", size, 2 * limits.FILE_BYTES)
    data.seek(0)
    if is_sparse:
        from scipy.sparse import load_npz

        matrix = load_npz(data)
        if hasattr(matrix, "check_format"):  # Compiled loops trust its indices.
            matrix.check_format(full_check=True)
        return matrix
    with np.load(data, allow_pickle=False) as arrays:
        return {key: np.asarray(arrays[key])[()] for key in arrays}


def _load(path: Path) -> Any:
    """What a file holds, by its suffix. A file of any other kind is read as a table."""
    suffix = path.suffix.lower()
    try:
        if suffix in ARRAYS:
            return _arrays(path)
        if suffix == ".json":
            return _json(text(path))
        if suffix == ".toml":
            return tomllib.loads(text(path), parse_float=str)
        return tables.Table(text(path))
    except InputError:
        raise
    except (ValueError, OSError, EOFError, MemoryError, RuntimeError, KeyError, OverflowError) as e:
        raise InputError(f"cannot read {path}: {e}") from None
    except (zipfile.BadZipFile, zlib.error):
        raise InputError(f"cannot read {path}: it is not a whole .npz archive") from None


def read(source: str, *, log: bool = False) -> dict[str, Any]:
    """The keys of a file. A matrix alone is `P`, and a path or a log is `transitions`.

    With `log`, a table is taken to be a log.
    """
    path = Path(source)
    if path.suffix.lower() not in (".json", ".toml", *ARRAYS, *TABLES):
        raise InputError(
            f"{source}: expected a .json, .toml, .csv, .npz, .npy or .mtx file, or gym:NAME"
        )
    content = _load(path)
    if isinstance(content, tables.Table):
        if log or columns.is_log(content):
            return {"transitions": content}
        P, names = tables.matrix(content)
        return {"P": P} if names is None else {"P": P, "state_names": names}
    if isinstance(content, dict):
        return content
    if path.suffix.lower() in ARRAYS:
        return {"P": content}
    raise InputError(f'{source} must hold named keys, such as {{"P": [[...], ...]}}')


def _key_and_value(flag: str, option: str) -> tuple[str, str]:
    """The two sides of `KEY=VALUE`, which was given to `flag`."""
    key, equals, value = (part.strip() for part in option.partition("="))
    if not equals:
        raise InputError(f"{flag} {option}: expected KEY=VALUE")
    return key, value


def _setting(option: str) -> tuple[str, Any]:
    """The key and value of `KEY=VALUE`. A list is written as in JSON."""
    key, value = _key_and_value("--set", option)
    try:
        return key, _json(value) if value.startswith(("[", "{", '"')) else value
    except (ValueError, RecursionError) as error:
        raise InputError(f'--set {key}: {error}; in a list, quote fractions: ["1/3"]') from None


def _argument(option: str) -> tuple[str, Any]:
    """The name and value of an environment's `KEY=VALUE`. What is not JSON is a string."""
    key, value = _key_and_value("--env", option)
    try:
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    except (ValueError, RecursionError):
        return key, value


def with_files(keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The keys, with the content of each file that one names in place of the name."""

    def names_a_file(key: str, value: Any) -> bool:
        if key == "description" or not isinstance(value, str | Path):
            return False
        return key == "transitions" or str(value).lower().endswith(ARRAYS)

    return {key: _load(folder / x) if names_a_file(key, x) else x for key, x in keys.items()}


def model(
    source: str, settings: Sequence[str], arguments: Sequence[str] = (), *, log: bool = False
) -> dict[str, Any]:
    """The keys of a file or of `gym:NAME`, under the `settings` of `--set`.

    `arguments` are those of `--env`. With `log`, or with the key `columns`, a table is a log.
    """
    given = dict(map(_setting, settings))
    if source.startswith("gym:"):
        keys = gym.read(source.removeprefix("gym:"), dict(map(_argument, arguments)))
    elif arguments:
        raise InputError("--env is for a source gym:NAME")
    else:
        keys = read(source, log=log or "columns" in given)
    keys = {key: value for key, value in keys.items() if key not in given}
    return with_files(keys, Path(source).parent) | with_files(given, Path())
