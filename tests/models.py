"""Seeded random models in small fractions, and a way to run `formal-rl` in the test's process."""

import contextlib
import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np

from harness import cli, exact

EXAMPLES = Path(__file__).parents[1] / "examples"


def laws(rng, *shape, zeros=0.0):
    """Rational distributions along the last axis; about a share `zeros` of the entries are 0."""
    weights = rng.integers(1, 6, shape) * (rng.random(shape) >= zeros)
    weights += (weights.sum(axis=-1, keepdims=True) == 0) * (np.arange(shape[-1]) == shape[-1] - 1)
    return exact(weights) / exact(weights.sum(axis=-1, keepdims=True))


def numbers(rng, *shape, low=-4):
    """Multiples of 1/4, from `low`/4 to 1."""
    return exact(rng.integers(low, 5, shape)) / 4


def discount(rng):
    return Fraction(int(rng.integers(1, 10)), 10)


def same(x, y):
    """Exact equality of arrays, which must hold no float."""
    entries = np.asarray(x, dtype=object)
    return not any(isinstance(v, float) for v in entries.flat) and np.array_equal(
        exact(entries), exact(y)
    )


def close(x, y, tolerance=1e-11):
    """Equality to within rounding, of floats, rationals or their strings."""
    x, y = (
        np.vectorize(lambda v: float(Fraction(v) if isinstance(v, str) else v))(
            np.asarray(a, dtype=object)
        )
        for a in (x, y)
    )
    return x.shape == y.shape and np.allclose(x, y, rtol=tolerance, atol=tolerance)


def command(*arguments):
    """The exit status, standard output and standard error of `formal-rl`."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.main(list(map(str, arguments)))
    return status, out.getvalue(), err.getvalue()


def evaluate(kind, source, *options):
    """The JSON that `eval` prints."""
    status, out, err = command("eval", kind, source, "--json", *options)
    assert (status, err) == (0, "")
    return json.loads(out)


def refusal(*arguments):
    """The one-line message of a command that must end with status 2."""
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    return err


def saved(folder, **keys):
    """A JSON file with these keys."""
    path = folder / "model.json"
    path.write_text(json.dumps(keys, default=lambda x: getattr(x, "tolist", x.__str__)()))
    return path
