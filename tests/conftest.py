import pytest
import spacy


@pytest.fixture(scope="session")
def english():
    """en_core_web_sm, shared: do not add components to it."""
    return spacy.load("en_core_web_sm", exclude=["ner"])
