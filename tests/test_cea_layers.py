"""The CEA network's arithmetic, against plain reference forms."""

import numpy
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from benchmarks.cea_convolution import convolve_plain, plain_filters
from spacy_event_nugget.features.vectors import NO_VECTORS
from spacy_event_nugget.models.cea import convolution as convolution_module
from spacy_event_nugget.models.cea.candidates import add_non_triggers, deal_batches, make_lesson, measure_trigger_rates
from spacy_event_nugget.models.cea.embed import Batch
from spacy_event_nugget.models.cea.model import build_cea
from spacy_event_nugget.models.cea.network import learn_batch, prepare_network
from spacy_event_nugget.models.cea.windows import Text
from spacy_event_nugget.training.adagrad import make_adagrad

from .gradients import assert_gradients_match

VOCAB = spacy.blank("en").vocab


def random_doc(rng, sentence_lengths):
    heads, deps = [], []
    for length in sentence_lengths:
        order = (len(heads) + rng.permutation(length)).tolist()
        parents = {token: order[rng.integers(max(rank, 1))] for rank, token in enumerate(order)}
        heads += [parents[token] for token in sorted(order)]
        deps += ["ROOT" if parents[token] == token else str(rng.choice(["nsubj", "dobj"])) for token in sorted(order)]
    words, pos = (rng.choice(values, len(heads)).tolist() for values in (list("abcde"), ["NOUN", "VERB"]))
    starts = set(numpy.cumsum([0, *sentence_lengths]))
    doc = Doc(VOCAB, words=words, pos=pos, heads=heads, deps=deps)
    assert {sentence.start for sentence in doc.sents} <= starts
    return doc


def small_network(text, rng, **options):
    network = build_cea(None, filters=3, distance_width=4, chunk_width=2, **options).layers[0]
    prepare_network(network, text, NO_VECTORS, n_classes=3)
    for node in network.walk():
        for name in node.param_names:
            node.set_param(name, rng.normal(0, 0.15, node.get_param(name).shape).astype("float32"))
    return network


def window_of(token, radius, embed, chunks):
    """The paper's input, built from spaCy's own view of the sentence."""
    words, deps = embed.attrs["words"].tolist(), embed.attrs["deps"].tolist()
    rows = []
    for place, index in enumerate(range(token.i - radius, token.i + radius + 1)):
        own, arcs = numpy.zeros(302), numpy.zeros(len(deps))
        if token.sent.start <= index < token.sent.end:
            other = token.doc[index]
            own = [*embed.get_param("words")[words.index(other.lower)], *embed.get_param("chunks")[chunks[index]]]
            for dependent, head in [(other, token), (token, other)]:
                if dependent.head.i == head.i != dependent.i:
                    arcs[deps.index(dependent.dep)] = 1
        rows.append([*own, *embed.get_param("distances")[place], *arcs])
    return rows


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    lengths=st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=3), min_size=1, max_size=3),
    radius=st.integers(2, 6),
    widths=st.sampled_from([(2, 3, 4, 5), (1,), (5, 3), (3, 3)]),
    cells=st.sampled_from([300, 200_000]),
    seed=st.integers(0, 1000),
)
def test_factorised_convolution_equals_the_plain_window_form(lengths, radius, widths, cells, seed):
    rng = numpy.random.default_rng(seed)
    docs = [random_doc(rng, sentences) for sentences in lengths]
    text = Text(docs, radius)
    embed, convolution = small_network(text, rng, window=radius, filter_widths=widths, input_dropout=0.0).layers
    windows = numpy.array([window_of(token, radius, embed, Text([doc], 0).chunks) for doc in docs for token in doc])
    expected = convolve_plain(plain_filters(convolution), convolution.get_param("b"), windows)
    scattered = rng.integers(len(windows), size=4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(convolution_module, "POOLED_CELLS", cells)
        for rows, is_train in [(text.candidates, False), (text.candidates, True), (scattered, True)]:
            maxima, _ = convolution(embed(Batch(text, rows, NO_VECTORS), is_train)[0], is_train)
            numpy.testing.assert_allclose(numpy.tanh(maxima), expected[rows], atol=1e-5)


@pytest.mark.parametrize("dropout", [0.0, 0.4])
@pytest.mark.parametrize(("radius", "widths"), [(2, (2, 3, 4, 5)), (4, (1, 3))])
def test_gradients_match_finite_differences(dropout, radius, widths):
    rng = numpy.random.default_rng(0)
    text = Text([random_doc(rng, [7, 1, 14]), random_doc(rng, [5])], radius)
    network = small_network(
        text, rng, window=radius, filter_widths=widths, input_dropout=dropout, output_dropout=dropout
    )
    batch = Batch(text, numpy.array([24, 0, 1, 1, 6, 7, 15, 21]), NO_VECTORS)
    classes, shifts = rng.integers(3, size=8), -rng.random(8)
    assert_gradients_match(network, lambda: learn_batch(network, batch, classes, shifts))


def test_input_dropout_keeps_a_fifth_of_each_input_and_rescales_it():
    rng = numpy.random.default_rng(0)
    numpy.random.seed(0)
    text = Text([random_doc(rng, [8] * 100)], 40)
    embed = small_network(text, rng, window=40).layers[0]
    for name in embed.param_names:
        embed.get_param(name).fill(1)
    inputs, _ = embed(Batch(text, text.candidates, NO_VECTORS), True)
    for values in (inputs.tokens, inputs.distances):
        assert (values > 0).mean() == pytest.approx(0.2, abs=0.05)
        assert values.max() == pytest.approx(5, rel=0.01)
    arcs = inputs.windows.arcs
    assert len(arcs.labels) / (2 * 7 * 100) == pytest.approx(0.2, abs=0.05)
    assert arcs.value == pytest.approx(5)


@pytest.mark.parametrize("share", [1.0, 0.1])
def test_batches_hold_every_trigger_and_stand_for_every_other_token(share):
    numpy.random.seed(0)
    text = Text([random_doc(numpy.random.default_rng(0), [10] * 400)], 2)
    heads = numpy.flatnonzero(text.words == text.words[0])[:200].tolist()
    triggers = make_lesson([(row, 1) for row in heads])
    lesson = add_non_triggers(triggers, text, share, measure_trigger_rates(text, heads))
    batches = list(deal_batches(lesson, text, 50))
    assert {len(batch.candidates) for batch in batches[:-1]} == {50}
    rows, classes, shifts = map(numpy.concatenate, zip(*batches, strict=True))
    assert sorted(rows[classes == 1]) == heads
    assert len(set(rows)) == len(rows)
    assert len(rows) == 4000 if share == 1 else len(rows) < 1200
    assert numpy.exp(-shifts[classes == 0]).sum() == pytest.approx(3800, rel=0.1)


def test_adagrad_follows_its_formula_for_whole_tables_and_for_rows():
    rng = numpy.random.default_rng(0)
    optimizer = make_adagrad(learn_rate=0.1, grad_clip=3.0, initial_sum=0.01)
    expected = rng.normal(size=(200, 300))
    whole, by_rows, sums = expected.astype("float32"), expected.astype("float32"), 0.01
    for scale in (0.001, 1.0, 0.01):
        rows = rng.choice(200, 150, replace=False)
        gradient = numpy.zeros((200, 300), "float32")
        gradient[rows] = rng.normal(0, scale, (150, 300))
        clipped = gradient * min(1, 3 / numpy.linalg.norm(gradient))
        sums = sums + clipped**2
        expected -= 0.1 * clipped / numpy.sqrt(sums)
        whole, left = optimizer((0, "whole"), whole, gradient.copy())
        optimizer.update_rows((0, "rows"), by_rows, gradient, rows)
        assert not left.any() and not gradient.any()
    numpy.testing.assert_allclose(whole, expected, atol=1e-5)
    numpy.testing.assert_allclose(by_rows, expected, atol=1e-5)
