"""The same counts from any crew, whatever becomes of its members. The cluster is started here, on 127.0.0.1."""

import contextlib
import json
import os
import pkgutil
import platform
import shutil
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from rulesdsl.analysis.simulation import cluster, schedule, serialise
from rulesdsl.analysis.simulation import counts as counting
from rulesdsl.analysis.simulation.counts import StudyCounts
from rulesdsl.analysis.simulation.players import Bots
from rulesdsl.analysis.simulation.trials import Trial, play_batch
from rulesdsl.base import pool
from rulesdsl.base.limits import Limits
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.policies.scripted import Choices
from tests.books import project_of, start_of
from tests.conftest import EXAMPLES

FORD = """rulebook tweak "Tweak" extends ford
override const last_turn = 1
"""
DUEL = "simulate", "duel.rules", "game", "--of", "turn", "--seed", 1, "--json"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """Its workers start in an empty folder, and each is started again if it dies."""
    from distributed import LocalCluster

    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # or it serves its health on every interface
    quiet = {"dashboard_address": None, "scheduler_kwargs": scheduler, "silence_logs": 60}
    with contextlib.chdir(tmp_path_factory.mktemp("elsewhere")):
        started = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=2, **quiet)
    with started:
        yield started


@pytest.fixture(params=["jobs", "cluster"])
def crew(request):
    if request.param == "jobs":
        return "--jobs", "2"
    return "--cluster", request.getfixturevalue("local").scheduler_address


def job_processes(parent=None):
    return [each for each in psutil.Process(parent).children() if pool.WORKER_PROGRAM in each.cmdline()]


def test_any_crew_gives_the_same_bytes(cli, crew, tmp_path, monkeypatch):
    for name in ("ford.rules", "ford.yaml"):
        shutil.copy(EXAMPLES / name, tmp_path)
    (tmp_path / "tweak.rules").write_text(FORD)
    monkeypatch.chdir(tmp_path)
    arguments = "simulate", "tweak.rules", "game", "turn=1", "points.red=0,1", "--seed", 1, "-n", 3, "--json"
    arguments += "--bot", "blue=random", "--of", "score(red)", "--of", "deck", "--against", "tweak.rules"
    alone = cli(*arguments)
    assert alone.status == 0 and cli(*arguments, *crew) == alone


@pytest.mark.parametrize("failing", [2, 25])
def test_any_crew_keeps_the_same_values_and_gives_up_at_the_same_game(cli, crew, write_book, failing, monkeypatch):
    monkeypatch.setattr(counting, "MOST_VALUES", 50)
    book = write_book(
        "state n: Number = 0\nsequence game() -> Bool:\n    phase only:\n        n = roll d1000 / roll d1000\n"
        f"        return 1 // max(0, roll d100 - {failing}) == 0\n"
    )
    arguments = "simulate", book, "game", "--of", "n", "--seed", 1, "-n", 600, "--json"
    alone = cli(*arguments)
    assert alone.json["interrupted"] if failing > 10 else alone.json["others"] > 0
    assert cli(*arguments, *crew) == alone


def test_a_study_survives_the_death_of_a_worker(cli, crew, request, monkeypatch):
    expected, add, killed = cli(*DUEL, "-n", 3000), StudyCounts.add, []

    def add_and_kill(study, alike):
        if study.runs > 100 and not killed:
            nannies = () if crew[0] == "--jobs" else request.getfixturevalue("local").workers.values()
            killed.append(([psutil.Process(each.pid) for each in nannies] or job_processes())[0])
            killed[0].kill()
        add(study, alike)

    monkeypatch.setattr(StudyCounts, "add", add_and_kill)
    assert cli(*DUEL, "-n", 3000, *crew) == expected
    assert killed and not job_processes()


def test_work_that_kills_every_process_is_reported_with_what_was_counted(cli, monkeypatch):
    add, start = StudyCounts.add, pool._Worker.__init__

    def stillborn(worker, setup):
        start(worker, setup)
        worker.kill()

    def add_and_kill(study, alike):
        if not study.runs:
            monkeypatch.setattr(pool._Worker, "__init__", stillborn)
            for each in job_processes():
                each.kill()
        add(study, alike)

    monkeypatch.setattr(StudyCounts, "add", add_and_kill)
    found = cli(*DUEL, "--jobs", 2)
    assert found.status == 2 and "died" in found.json["errors"][0]["message"]
    assert found.json["outcomes"] == cli(*DUEL, "-n", found.json["n"]).json["outcomes"]


def test_ctrl_c_gives_the_first_runs_and_leaves_no_process(cli, crew, monkeypatch):
    add = StudyCounts.add

    def add_and_interrupt(study, alike):
        add(study, alike)
        if study.runs > 500:
            signal.raise_signal(signal.SIGINT)  # in the middle of a batch

    with monkeypatch.context() as patch:
        patch.setattr(StudyCounts, "add", add_and_interrupt)
        cut = cli(*DUEL, "-n", 10**12, *crew)
    assert (cut.status, cut.err, job_processes()) == (130, "", [])
    assert cut.json == cli(*DUEL, "-n", cut.json["n"]).json | {"interrupted": True}


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_jobs_go_quietly_with_their_parent_even_while_they_start(how):
    command = [sys.executable, "-m", "rulesdsl", *map(str, DUEL), "-n", "1000000000", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=EXAMPLES, start_new_session=True, **pipes) as parent:
        while len(children := job_processes(parent.pid)) < 2:
            assert parent.poll() is None
            time.sleep(0.01)
        os.killpg(parent.pid, how)
        out, err = parent.communicate(timeout=60)  # the children hold its standard error open for as long as they live
    assert not err.strip() and (not out or json.loads(out)["interrupted"])
    alive = psutil.wait_procs(children, timeout=5)[1] if how == signal.SIGINT else []
    assert {each.status() for each in alive} <= {psutil.STATUS_ZOMBIE}


def test_a_cluster_must_have_the_same_rulesdsl_and_python(cli, local, monkeypatch):
    arguments = *DUEL, "--cluster", local.scheduler_address

    def message(module, name, answer):
        """Here the function gives another answer; it is sent by its name, so the workers run their own."""
        real = getattr(module, name)

        class Other:
            def __call__(self):
                return answer

            def __reduce__(self):
                return pkgutil.resolve_name, (f"{real.__module__}:{real.__name__}",)

        with monkeypatch.context() as patch:
            patch.setattr(module, name, Other())
            found = cli(*arguments)
        assert found.status == 2
        return found.json["errors"][0]["message"]

    assert "the worker at tcp://127.0.0.1" in message(cluster, "engine_version", b"other")
    assert "a worker has another version" in message(serialise, "engine_version", b"other")  # as if it had joined late
    assert f"has Python {platform.python_version()}, and this is Python 3.0.1" in message(
        platform, "python_version", "3.0.1"
    )


def test_a_cluster_that_is_not_there_is_an_error(cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{ours.getsockname()[1]}", "nonsense://"):
            assert "no dask scheduler answers" in cli(*DUEL, "--cluster", address).json["errors"][0]["message"]
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "dask[distributed]" in cli(*DUEL, "--cluster", "nonsense://").json["errors"][0]["fix"]


def trial_of(text):
    start, measure = start_of(project_of(text), "f")
    return Trial(start.program, start.base.setup, Limits(), start.frame, (measure,), Choices(), Bots(), False)


def test_what_is_held_does_not_grow_with_the_runs(monkeypatch):
    monkeypatch.setattr(schedule, "LARGEST_BATCH", 100)
    monkeypatch.setattr(counting, "MOST_VALUES", 50)

    class Counting:
        seconds, window, flying, most = 60, 3, 0, 0

        def brief(self, trials, seed):
            def order(numbers):
                self.flying += len(numbers)
                self.most = max(self.most, self.flying)
                return lambda: play_batch(trials, seed, numbers)

            return order

        def landed(self, runs):
            self.flying -= runs

    trials = [trial_of(f"flowchart f() -> Int:\n    return roll d1000 * 1000 + roll d{n}\n") for n in (1000, 500)]
    crew, study = Counting(), StudyCounts(trials)
    schedule.conduct([(trials, study)], 1, 3000, crew, crew.landed)
    pairing = study.pairings[0]
    assert (study.runs, crew.most) == (3000, 300)
    assert [len(counts.tallies[0].outcomes) for counts in study.versions] == [50, 50]
    assert max(len(pairing.gained), len(pairing.lost)) <= 100


def test_a_run_costs_the_same_work_whether_or_not_it_is_the_first_in_its_process():
    trial = trial_of("const total = sum(n for n in 1..500)\nflowchart f() -> Int:\n    return total\n")
    worlds = [RunWorld(trial.base) for _ in range(2)]
    assert [trial.play(1, 0, world) for world in worlds] == [(125_250,)] * 2
    assert worlds[0].fuel == worlds[1].fuel
