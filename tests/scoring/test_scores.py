import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.training import Example

from spacy_event_nugget.formats.spacy_docs import to_doc
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.scoring.hoppers import score_hoppers
from spacy_event_nugget.scoring.matching import COMBINATIONS
from spacy_event_nugget.scoring.nuggets import score_nuggets

from . import reference

# Few spans, so that ties, twins and partial overlaps are common.
SPANS = [((0, 4),), ((2, 6),), ((0, 2), (4, 6)), ((6, 8),), ((3, 3),), ((0, 8),), ((9, 10),)]
nuggets = st.builds(
    lambda spans, *labels: Nugget(spans[0][0], spans[-1][1], *labels, pieces=spans if len(spans) > 1 else ()),
    st.sampled_from(SPANS),
    st.sampled_from(["A", "A", "B"]),
    st.sampled_from(["Actual", "Other", None]),
    st.sampled_from(["h1", "h2", "h3", None]),
)
corpora = st.lists(st.tuples(st.lists(nuggets, max_size=5), st.lists(nuggets, max_size=5)), min_size=1, max_size=3)
quick = settings(max_examples=150, deadline=None, derandomize=True)


@quick
@given(corpora, st.booleans())
def test_nugget_scores_equal_the_reference(documents, official):
    scores = score_nuggets(documents, official=official)
    for name, attributes in COMBINATIONS.items():
        micro, macro = reference.nugget_scores(documents, attributes, official)
        assert [value or 0 for value in (*scores.micro[name], *scores.macro[name])] == pytest.approx([*micro, *macro])


@quick
@given(corpora, st.sampled_from([0.0, 0.5, 1.0]))
def test_hopper_scores_equal_the_reference(documents, threshold):
    scores = score_hoppers(documents, min_overlap=threshold)
    for name, expected in reference.hopper_scores(documents, threshold).items():
        assert tuple(scores[name]) == pytest.approx(expected), name


def test_the_mapping_is_greedy_and_exact_f1_gives_no_partial_credit():
    gold = [Nugget(0, 10, "A"), Nugget(8, 12, "A")]
    scores = score_nuggets([(gold, [Nugget(0, 9, "A"), Nugget(0, 4, "A")])])
    assert scores.micro["plain"].r == pytest.approx(18 / 19 / 2)
    assert scores.exact == (0, 0, None)


def test_duplicates_on_one_span_align_by_line_order():
    gold = [Nugget(0, 1, "A", hopper="x"), Nugget(0, 1, "A"), Nugget(5, 6, "A", hopper="x")]
    assert score_hoppers([(gold, gold)])["muc"].f1 == 1
    assert score_hoppers([(gold, [gold[1], gold[0], gold[2]])])["muc"].f1 == 0


@pytest.mark.parametrize(("gold", "system", "recall"), [("Life_Be-Born", "life.beborn", 1), ("质押", "投资", 0)])
def test_labels_ignore_case_and_punctuation_but_not_other_scripts(gold, system, recall):
    assert score_nuggets([([Nugget(0, 1, gold)], [Nugget(0, 1, system)])]).micro["mention_type"].r == recall


def test_per_type_ignores_realis_and_counts_untyped_gold_where_it_matched():
    gold = [Nugget(0, 1, "A", "Actual"), Nugget(2, 3, "NOT_ANNOTATED")]
    system = [Nugget(0, 1, "A", "Other"), Nugget(2, 3, "A"), Nugget(4, 5, "B")]
    assert score_nuggets([(gold, system)]).per_type == {"A": (2, 2, 2), "B": (0, 0, 1)}


def test_the_registered_scorers():
    nlp = spacy.blank("en")
    gold = [Nugget(0, 3, "A", "Actual", "h"), Nugget(4, 8, "A", "Actual", "h")]
    predicted = to_doc(Document(None, "war raid", [gold[0], gold[1]._replace(realis="Other")]), nlp)
    examples = [Example(predicted, to_doc(Document(None, "war raid", gold), nlp))]
    nugget_scores = spacy.registry.scorers.get("event_nugget.nugget_scorer.v1")()(examples)
    assert (nugget_scores["spans_nuggets_f"], nugget_scores["nugget_type_realis_f"]) == (1, 0.5)
    assert spacy.registry.scorers.get("event_nugget.hopper_scorer.v1")()(examples)["hopper_f"] == 1
