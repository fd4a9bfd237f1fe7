import pytest
import spacy
from thinc.api import Adam, fix_random_seed

from ..samples import make_examples


@pytest.fixture(scope="package")
def nlp():
    """A small trained pipeline, so that no test depends on what the bundled detector finds."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    examples = make_examples(nlp)
    model = {"@architectures": "event_nugget.SpanCNN.v1", "features": None, "vectors": None, "width": 32}
    pipe = nlp.add_pipe("event_nugget", config={"model": model})
    pipe.initialize(lambda: examples * 2, nlp=nlp)
    optimizer = Adam(0.01)
    for _ in range(120):
        pipe.update(examples, sgd=optimizer)
    nlp.add_pipe("event_hopper")
    return nlp


@pytest.fixture(scope="package")
def model(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    nlp.to_disk(folder)
    return folder
