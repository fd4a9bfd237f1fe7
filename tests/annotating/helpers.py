import json
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

from typer.testing import CliRunner

from spacy_event_nugget.annotating.batches import BATCH_DOCUMENTS
from spacy_event_nugget.cli import app

from ..samples import MARKED, unmark

BURGLARY, MURDER, ATTEMPT, HABIT, RAID, CALM = SENTENCES = [unmark(marked)[0] for marked in MARKED]


def cli(*arguments, stdin=None):
    return CliRunner().invoke(app, ["annotate", *map(str, arguments)], input=stdin, catch_exceptions=False)


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def triggers(record):
    return [record["text"][nugget["start"] : nugget["end"]] for nugget in record["nuggets"]]


def collection(batches):
    """JSONL lines, all different, that fill so many batches."""
    draw = random.Random(0)
    texts = (" ".join(draw.sample(SENTENCES, 2)) + f" Café {n}." for n in range(batches * BATCH_DOCUMENTS))
    return [json.dumps({"id": f"d{n}", "text": text}).encode() + b"\n" for n, text in enumerate(texts)]


@contextmanager
def process(module, *arguments, **options):
    with subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **options) as running:
        try:
            yield running
        finally:
            running.kill()


def annotate_process(*arguments):
    """Reads JSONL from a pipe, so that a test decides how far it gets."""
    # Started in the background, the test run would pass on a SIGINT that is ignored.
    hear_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    return process("spacy_event_nugget", "annotate", *arguments, preexec_fn=hear_interrupts, **pipes)


def feed(running, lines):
    running.stdin.writelines(lines)
    running.stdin.flush()


def wait_for(condition):
    give_up = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.05)
    return result
