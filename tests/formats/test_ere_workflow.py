from pathlib import Path

from spacy.cli.train import train

from scripts import convert_ere
from spacy_event_nugget.evaluation import score
from spacy_event_nugget.records import Document

from .samples import FORUM, cli, ere_file, ere_mention, read, save

CONFIG = Path(__file__).parents[2] / "configs" / "config.cfg"


def ere_release(folder, numbers):
    for number in numbers:
        save(folder / "source" / f"f{number}.xml", f"{FORUM}{number}")
        hopper = ere_mention("em-1", "fired", "personnel.endposition")
        save(folder / "ere" / f"f{number}.rich_ere.xml", ere_file(hopper, doc_id=f"f{number}"))
    return folder


def test_from_a_release_to_a_scored_tbf_file(tmp_path):
    output = tmp_path / "corpus"
    convert_ere.main(ere_release(tmp_path / "release", range(10)), output=output)
    parts = [read(output / f"{part}.spacy")[0] for part in ("train", "dev", "test")]
    assert [len(part) for part in parts] == [8, 1, 1]
    assert read(output / "test_texts.jsonl")[0] == [Document(d.id, d.text) for d in parts[2]]
    paths = {f"paths.{part}": str(output / f"{part}.spacy") for part in ("train", "dev")}
    train(CONFIG, tmp_path, overrides=paths | {"training.max_steps": 60, "training.eval_frequency": 30})
    system = tmp_path / "system.tbf"
    assert cli("annotate", output / "test_texts.jsonl", "--model", tmp_path / "model-best", "-o", system).exit_code == 0
    assert score(output / "test.tbf", system, official=True).scores["micro"]["mention_type+realis_status"]["f1"] == 100


def test_the_ere_script_keeps_another_release_out_of_training(tmp_path):
    output = tmp_path / "corpus"
    convert_ere.main(ere_release(tmp_path / "a", range(4)), test=ere_release(tmp_path / "b", [3, 4]), output=output)
    training, dev, test = ({d.id for d in read(output / f"{part}.spacy")[0]} for part in ("train", "dev", "test"))
    assert (training | dev, test) == ({"f0", "f1", "f2"}, {"f3", "f4"})
