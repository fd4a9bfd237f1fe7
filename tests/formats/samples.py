"""Small invented inputs, and ways to write and read them."""

import json

from typer.testing import CliRunner

from spacy_event_nugget.cli import app
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.formats.registry import read_documents

FORUM = """<doc id="f1">
<post author="Zoë" id="p1">
A&amp;B fired Zoë. The firing hurt.
<quote orig_author="y">
They <quote>once</quote> attacked us.
</quote>
She stepped
down.
</post>
</doc>
"""


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def save_jsonl(path, *records):
    return save(path, "".join(json.dumps(record) + "\n" for record in records))


def read(path, format=None, **settings):
    reading = Reading(**settings)
    return list(read_documents(path, format, reading)), reading.report


def summary(document):
    return [(document.text[n.start : n.end], n.type, n.realis) for n in document.nuggets]


def clusters(document):
    """For each nugget, the index of the first in its hopper."""
    keys = [nugget.hopper or index for index, nugget in enumerate(document.nuggets)]
    return [keys.index(key) for key in keys]


def cli(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def ere_mention(name, trigger, label, realis="actual", source=FORUM, shift=0):
    coarse, subtype = label.split(".")
    return (
        f'<event_mention id="{name}" type="{coarse}" subtype="{subtype}" realis="{realis}">\n'
        f'<trigger offset="{source.index(trigger) + shift}" length="{len(trigger)}">{" ".join(trigger.split())}'
        "</trigger></event_mention>\n"
    )


def ere_file(*hoppers, doc_id="f1"):
    relation = '<relation_mention><trigger offset="0" length="1">x</trigger></relation_mention>'
    body = "".join(f"<hopper>{hopper}</hopper>" for hopper in hoppers)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<deft_ere doc_id="{doc_id}">\n'
        f"<relations>{relation}</relations>\n<hoppers>{body}</hoppers></deft_ere>\n"
    )


def tbf_block(name, *lines):
    """Mention lines are given as "E1 4,8 text Type Realis"."""
    rows = ["\t".join(line.split()) if line[0] in "@#" else "\t".join(["run", name, *line.split()]) for line in lines]
    return "\n".join([f"#BeginOfDocument {name}", *rows, "#EndOfDocument"]) + "\n"
