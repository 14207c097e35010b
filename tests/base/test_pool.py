"""Workers keep their state, can be cancelled, and are replaced when they die."""

import concurrent.futures
import contextlib
import importlib
import os
import sys
import threading
import time

import psutil
import pytest

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.pool import Cancelled, Pool, WorkerDied


@pytest.fixture
def pool():
    with contextlib.closing(Pool(list, most=2, most_idle=1)) as made:
        yield made


def run(pool, job, request=None):
    return pool.run(job, request, threading.Event())


def pid(*_):
    return os.getpid()


def remember(state, item):
    print("what a job prints is no reply", flush=True)
    state.append(item)
    return state


def spin(_, stubborn):
    while stubborn:
        with contextlib.suppress(Cancelled):
            time.sleep(0.01)
    while True:
        pass


def nap(_, seconds):
    time.sleep(seconds)
    return os.getpid()


def import_and_spin(state, folder):
    sys.path.append(str(folder))
    importlib.import_module("slow")
    spin(state, False)


def imported(_, name):
    return name in sys.modules


def fail(_, error):
    raise error


def die(*_):
    os._exit(1)


@pytest.mark.parametrize(("stubborn", "kept"), [(False, ["a", "b"]), (True, ["b"])])
def test_a_cancelled_worker_keeps_its_state_unless_it_will_not_stop(pool, stubborn, kept):
    run(pool, remember, "a")
    threading.Timer(0.5, (unwanted := threading.Event()).set).start()
    with pytest.raises(Cancelled):
        pool.run(spin, stubborn, unwanted)
    assert run(pool, remember, "b") == kept


def test_a_job_is_not_cancelled_in_the_middle_of_an_import(pool, tmp_path):
    begun, unwanted = tmp_path / "begun", threading.Event()
    slow = f"import time\nopen({str(begun)!r}, 'w').close()\nfor _ in range(30): time.sleep(0.01)\n"
    (tmp_path / "slow.py").write_text(slow)
    with concurrent.futures.ThreadPoolExecutor(1) as threads:
        job = threads.submit(pool.run, import_and_spin, tmp_path, unwanted)
        while not (begun.exists() or job.done()):
            time.sleep(0.01)
        unwanted.set()
        assert isinstance(job.exception(), Cancelled)
    assert run(pool, imported, "slow")


def test_an_error_in_a_job_is_raised_here_and_its_worker_is_kept(pool, monkeypatch):
    monkeypatch.delenv("RULESDSL_DEBUG", raising=False)
    first = run(pool, pid)
    with pytest.raises(RulesError, match="no such hex"):
        run(pool, fail, RulesError(Diagnostic("no such hex")))
    with pytest.raises(RulesError, match=r"rulesdsl itself failed \(KeyError"):
        run(pool, fail, KeyError())
    assert run(pool, pid) == first


def test_a_death_costs_only_the_job_in_hand(pool):
    with pytest.raises(WorkerDied, match="has died"):
        run(pool, die)
    idle = psutil.Process(run(pool, pid))
    idle.kill()
    while idle.status() != psutil.STATUS_ZOMBIE or idle.num_threads() > 1:
        time.sleep(0.01)
    assert run(pool, pid) != idle.pid


def test_no_more_work_at_once_or_stay_idle_than_is_allowed_and_closing_ends_them_all(pool):
    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        pids = set(threads.map(lambda seconds: run(pool, nap, seconds), [0.3] * 3))
    assert len(pids) == 2 and sum(map(psutil.pid_exists, pids)) == 1
    pool.close()
    assert not any(map(psutil.pid_exists, pids))
    with pytest.raises(Cancelled):
        run(pool, pid)
