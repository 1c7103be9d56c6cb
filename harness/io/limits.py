"""The limits of the command line. Each is checked before the work that it bounds begins."""

from harness.errors import InputError

FILE_BYTES = 128 * 2**20
ENTRIES = 20_000_000
#: The cells of a log, used or not.
CELLS = 50_000_000
STATES, LOG_STATES, SPARSE_STATES = 2_000, 10_000, 10**7
#: A sparse matrix with no more states is made dense, and gets the whole report.
SMALL_SPARSE_STATES = 500
EXACT_STATES = 128
#: Up to this size, a model whose `gamma` is too near 1 for floats is evaluated exactly unasked.
RECOMPUTED_STATES = 32
FEATURES = 256
EXACT_FEATURES = 32
DIGITS = 1_000
LARGEST = 1e50
SMALLEST = 1e-300
#: The steps of one TD path, and of all the runs of a simulation together.
STEPS = 10**7
SIMULATED = 10**10
RUNS = 10**6
SAMPLES = 10**15


def at_most(what: str, size: float, limit: float) -> None:
    """Refuse a size past its limit."""
    if size > limit:
        raise InputError(f"{what} is {size:,}, past the limit of {limit:,}")
