"""Write training configs, so that the wheel alone is enough to train."""

from pathlib import Path

from spacy.util import load_config, load_model_from_config
from thinc.api import Config

from ..errors import InputError
from ..features import pipeline_vectors  # noqa: F401  (registers the loader of `vectors`)
from ..formats.output import atomic_output
from ..formats.spacy_docs import blank_pipeline
from ..models.cnn import CHARACTER_FEATURES, PARSED_FEATURES, PLAIN_FEATURES, SYNTAX_FEATURES

TEMPLATE = Path(__file__).with_name("default.cfg")
BASES = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"}
# Written without spaces, so that triggers often lie inside what the tokenizer takes for a word.
CHARACTER_LANGUAGES = ("zh", "ja", "th")
# A character says less than a word, so the layers reach further and more of them see the sentence.
CHARACTER_SETTINGS = {"dilations": [1, 2, 4, 8, 1], "context_layers": [1, 2, 3, 4], "adversarial": 0.8}


def make_config(
    *, lang: str = "en", base: str | None = None, blank: bool = False, vectors: str | None = None, hoppers: bool = True
) -> Config:
    """A config for `spacy train`.

    It parses with `base`, by default spaCy's small pipeline for English and Chinese. With `blank`, or in another
    language with no `base`, the trained pipeline needs no other component.
    """
    if blank and base:
        raise InputError("--blank", "a blank pipeline has no base. Leave out --blank or --base.")
    lang = str(blank_pipeline(lang).lang)
    config = load_config(TEMPLATE)
    config["nlp"]["lang"] = lang
    config["paths"]["base"] = base = None if blank else base or BASES.get(lang)
    model = config["components"]["event_nugget"]["model"]
    if lang in CHARACTER_LANGUAGES:
        model["features"] = CHARACTER_FEATURES | (SYNTAX_FEATURES if base else {})
        model.update(CHARACTER_SETTINGS)
        config["components"]["event_nugget"]["threshold"] = 0.5
    else:
        model["features"] = PARSED_FEATURES if base else PLAIN_FEATURES
    if lang != "en":
        model["vectors"] = config["components"]["event_hopper"]["model"]["vectors"] = None
    if vectors:
        model["vectors"] = {"@misc": "event_nugget.PipelineVectors.v1", "name": vectors}
    if not hoppers:
        config["nlp"]["pipeline"].remove("event_hopper")
        del config["components"]["event_hopper"], config["training"]["score_weights"]["hopper_f"]
    # `spacy debug data` needs every default spelled out.
    return load_model_from_config(config, auto_fill=True).config


def write_config(config: Config, path: Path) -> None:
    if path.exists():
        raise InputError(path, "the file exists. Delete it, or name another.")
    with atomic_output(path) as partial:
        config.to_disk(partial, interpolate=False)
