"""Resumed, parallel and Dask runs must give the bytes of a plain run."""

import json
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import spacy

from spacy_event_nugget.annotating import annotate, annotate_texts
from spacy_event_nugget.annotating.batches import BATCH_DOCUMENTS
from spacy_event_nugget.errors import InputError

from .helpers import RAID, annotate_process, cli, collection, feed, process, wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests send POSIX signals")
LINES = collection(8)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "news.jsonl"
    path.write_bytes(b"".join(LINES))
    return path


@pytest.fixture(scope="module")
def plain(source, model):
    annotate(source, source.with_name("plain.jsonl"), model=model)
    return source.with_name("plain.jsonl").read_bytes()


def written(folder):
    return sum(file.read_bytes().count(b"\n") for file in folder.glob(".*.partial"))


def interrupt(output, model):
    """Stop a run in its third batch, as Ctrl-C would."""

    def stop(error):
        raise KeyboardInterrupt

    cut = output.with_name("cut.jsonl")
    cut.write_bytes(b"".join([*LINES[: 2 * BATCH_DOCUMENTS], b"bad\n"]))
    with pytest.raises(KeyboardInterrupt):
        annotate(cut, output, model=model, on_bad_document=stop)
    assert not output.exists() and not written(output.parent)


@pytest.mark.parametrize(("stop", "processes"), [("SIGKILL", 2), ("SIGINT", 1)])
def test_a_killed_run_leaves_no_result_and_resumes(source, model, plain, tmp_path, stop, processes):
    output = tmp_path / "out.jsonl"
    output.write_text("an earlier result")
    with annotate_process("-o", output, "--model", model, "--n-process", processes) as running:
        feed(running, LINES if processes > 1 else LINES[: 3 * BATCH_DOCUMENTS])
        wait_for(lambda: written(tmp_path))
        assert "another run is writing it" in cli(source, "-o", output, "--model", model).stderr
        running.send_signal(getattr(signal, stop))
        # The workers share this pipe, so it ends only once they are gone too.
        message = running.stderr.read().decode()
        assert running.wait() != 0
    assert message == ("" if stop == "SIGKILL" else "Interrupted. Run the same command again to resume.\n")
    assert output.read_text() == "an earlier result"
    outcome = annotate(source, output, model=model)
    assert 0 < outcome.resumed < outcome.documents == len(LINES)
    assert output.read_bytes() == plain
    assert list(tmp_path.iterdir()) == [output]


def test_a_csv_resumes_too(source, nlp, tmp_path):
    interrupt(tmp_path / "resumed.csv", nlp)
    assert annotate(source, tmp_path / "resumed.csv", model=nlp).resumed == 2 * BATCH_DOCUMENTS
    assert annotate(source, tmp_path / "plain.csv", model=nlp).resumed == 0
    assert (tmp_path / "resumed.csv").read_bytes() == (tmp_path / "plain.csv").read_bytes()


@pytest.mark.parametrize("change", ["text", "threshold", "weights", "no-resume"])
def test_resuming_takes_nothing_stale(model, tmp_path, change):
    nlp, output = spacy.load(model), tmp_path / "out.jsonl"
    interrupt(output, nlp)
    lines = LINES[: 2 * BATCH_DOCUMENTS]
    if change == "text":
        lines[0] = lines[0].replace(b"Caf", b"Kaf")
    if change == "weights":
        layer = next(node for node in nlp.get_pipe("event_nugget").model.walk() if node.param_names)
        layer.set_param(layer.param_names[0], layer.get_param(layer.param_names[0]) * 2)
    (tmp_path / "in.jsonl").write_bytes(b"".join(lines))
    options = {"threshold": {"threshold": 0.9}, "no-resume": {"resume": False}}.get(change, {})
    outcome = annotate(tmp_path / "in.jsonl", output, model=nlp, **options)
    assert outcome.resumed == (BATCH_DOCUMENTS if change == "text" else 0)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_worker_processes(source, model, plain, tmp_path, start_method):
    usual = multiprocessing.get_start_method()
    multiprocessing.set_start_method(start_method, force=True)
    try:
        assert cli(source, "-o", tmp_path / "out.jsonl", "--model", model, "--n-process", 2).exit_code == 0
    finally:
        multiprocessing.set_start_method(usual, force=True)
    assert (tmp_path / "out.jsonl").read_bytes() == plain


def test_a_killed_worker_process_is_an_error_and_no_hang(nlp):
    others = set(multiprocessing.active_children())
    documents = annotate_texts([RAID] * 40 * BATCH_DOCUMENTS, model=nlp, n_process=2)
    next(documents)
    (set(multiprocessing.active_children()) - others).pop().kill()
    with pytest.raises(InputError, match="worker process was killed"):
        list(documents)


@pytest.fixture
def cluster(tmp_path_factory):
    """`dask scheduler` and two of `dask worker`, on loopback. Gives a client, and the workers by name."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("dask")
    shared = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1"]
    shared += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            return stack.enter_context(process("dask", *arguments, *shared, cwd=folder, stderr=subprocess.DEVNULL))

        scheduler = start("scheduler", "--port", 0)
        options = ["--no-nanny", "--nthreads", 2, "--local-directory", folder]
        workers = {name: start("worker", "--name", name, *options) for name in ("lost", "kept")}
        wait_for((folder / "scheduler.json").exists)
        client = stack.enter_context(distributed.Client(scheduler_file=folder / "scheduler.json"))
        client.wait_for_workers(2, timeout=120)
        yield client, scheduler, workers


def test_a_dask_run_that_loses_a_worker(cluster, model, plain, tmp_path, monkeypatch):
    client, scheduler, workers = cluster
    address = client.scheduler.address
    lost = next(key for key, worker in client.scheduler_info()["workers"].items() if worker["name"] == "lost")

    def models():
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        return {name for names in plugins.values() for name in names if name.startswith("event-nugget")}

    with annotate_process("--model", model, "--scheduler", address):
        wait_for(models)
    abandoned = models()

    output = tmp_path / "out.jsonl"
    with (
        annotate_process("-o", output, "--model", model, "--scheduler", address) as running,
        ThreadPoolExecutor() as pool,
    ):
        feed(running, LINES[: 4 * BATCH_DOCUMENTS])
        wait_for(lambda: len(client.get_events("event-nugget")) == 2)
        assert not models() & abandoned
        # Frozen first, so that it is sure to die with work in hand.
        workers["lost"].send_signal(signal.SIGSTOP)
        finished = pool.submit(running.communicate, b"".join(LINES[4 * BATCH_DOCUMENTS :]))
        try:
            wait_for(lambda: client.processing()[lost])
        finally:
            workers["lost"].kill()
        # Dask may first warn that it has to compute a lost result again.
        assert finished.result(120)[1].decode().splitlines()[-1].startswith("Documents: 2,048.")
        assert running.returncode == 0
    assert output.read_bytes() == plain
    assert len(client.get_events("event-nugget")) == 2, "each worker loads the model once"
    assert not models()

    client.close()
    documents = annotate_texts([json.loads(line)["text"] for line in LINES] * 3, model=model, scheduler=address)
    next(documents)
    scheduler.kill()
    with pytest.raises(InputError, match="connection to the scheduler was lost"):
        list(documents)
    monkeypatch.setattr("spacy_event_nugget.annotating.cluster.CONNECT_SECONDS", 0.5)
    assert "no Dask scheduler answers there" in cli("--text", RAID, "--model", model, "--scheduler", address).stderr


def test_without_dask_the_message_says_what_to_install(nlp, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "spacy_event_nugget.annotating.cluster", raising=False)
    with pytest.raises(InputError, match="pip install"):
        annotate(text=RAID, model=nlp, scheduler="unused")
