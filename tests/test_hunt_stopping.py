"""A hunt that is stopped, or loses its workers, keeps what it has and leaves nothing running."""

import json
import os
import subprocess
import sys
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
from flint import ctx

from harness.cli import main
from harness.cores import cores
from harness.hunt import hunt as hunting
from harness.hunt import report, runs, targets
from harness.hunt.hunt import hunt
from harness.hunt.search.precision import precision


class Lost(Executor):
    """Workers that have been killed, or else that never answer."""

    def __init__(self, killed):
        self.killed, self.asked = killed, 0

    def submit(self, *_):
        self.asked, future = self.asked + 1, Future()
        if self.killed:
            future.set_exception(BrokenExecutor())
        return future


@pytest.mark.parametrize("killed", [True, False])
def test_the_work_of_lost_workers_is_done_without_them(monkeypatch, killed):
    monkeypatch.setattr(runs, "RUN", 2000)
    monkeypatch.setattr(runs, "_LOST", 0.01)
    workers = Lost(killed)

    @contextmanager
    def pool():
        yield workers, 2

    claim = targets.load("plugin.variance_bound")
    alone, lost = (report.report(hunt(claim, evaluations=6000, pool=p)) for p in (None, pool))
    assert workers.asked and lost["evaluations"] == 6000 and str(lost) == str(alone)


POOL = """
import time
from harness.hunt import workers

with workers.processes(1) as (pool, _):
    pool.submit(abs, 0).result()
    pool.submit(time.sleep, 600)
    print("started", flush=True)
    time.sleep(600)
"""


def test_workers_end_with_a_terminated_parent():
    parent = subprocess.Popen([sys.executable, "-c", POOL], stdout=subprocess.PIPE)
    assert parent.stdout.readline().strip() == b"started"
    parent.terminate()
    # The worker shares the pipe, so it closes only when the worker has ended too.
    assert parent.communicate(timeout=60)[0] == b""


def test_ctrl_c_in_probe_is_no_success(monkeypatch, capsys):
    outcomes = []

    def interrupted_at_the_third(statement, **limits):
        outcomes.append(replace(hunt(statement, **limits), interrupted=len(outcomes) == 2))
        return outcomes[-1]

    monkeypatch.setattr(hunting, "hunt", interrupted_at_the_third)
    assert main(["probe", "plugin.variance_bound", "--evaluations", "500", "--json"]) == 130
    facts = json.loads(capsys.readouterr().out)
    assert facts["interrupted"] and len(facts["hypotheses"]) == 1


def test_each_thread_keeps_its_own_precision():
    def seen(bits):
        with precision(bits):
            return {ctx.prec for _ in range(200_000)}

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(seen, [64, 2048] * 4)) == [{64}, {2048}] * 4


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs affinity")
def test_the_workers_are_as_many_as_the_cores_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
