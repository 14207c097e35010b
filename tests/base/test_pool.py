"""Workers keep their state, can be cancelled, and are replaced when they die."""

import concurrent.futures
import contextlib
import importlib
import os
import signal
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


def spin(_, begun):
    begun.touch()
    while True:
        pass


def spin_deaf(state, begun):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    spin(state, begun)


def nap(_, seconds):
    time.sleep(seconds)
    return os.getpid()


def import_and_spin(state, begun):
    sys.path.append(str(begun.parent))
    importlib.import_module("slow")
    spin(state, begun)


def imported(_, name):
    return name in sys.modules


def fail(_, error):
    raise error


def die(*_):
    os._exit(1)


def cancel_once_begun(pool, job, begun):
    unwanted = threading.Event()
    with concurrent.futures.ThreadPoolExecutor(1) as threads:
        running = threads.submit(pool.run, job, begun, unwanted)
        while not (begun.exists() or running.done()):
            time.sleep(0.01)
        unwanted.set()
        assert isinstance(running.exception(), Cancelled)


@pytest.mark.parametrize(("job", "patience", "kept"), [(spin, 600, ["a", "b"]), (spin_deaf, 0.01, ["b"])])
def test_a_cancelled_worker_keeps_its_state_unless_it_will_not_stop(pool, tmp_path, monkeypatch, job, patience, kept):
    monkeypatch.setattr("rulesdsl.base.pool._PATIENCE", patience)
    run(pool, remember, "a")
    cancel_once_begun(pool, job, tmp_path / "begun")
    assert run(pool, remember, "b") == kept


def test_a_job_is_not_cancelled_in_the_middle_of_an_import(pool, tmp_path, monkeypatch):
    monkeypatch.setattr("rulesdsl.base.pool._PATIENCE", 600)
    begun = tmp_path / "begun"
    slow = f"import time\nopen({str(begun)!r}, 'w').close()\nfor _ in range(30): time.sleep(0.01)\n"
    (tmp_path / "slow.py").write_text(slow)
    cancel_once_begun(pool, import_and_spin, begun)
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
