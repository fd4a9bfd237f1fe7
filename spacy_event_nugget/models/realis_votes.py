"""Mentions of one type in a passage are often of one event, and so share its realis."""

from thinc.api import Model

from ..features.blocks import Block
from .ops import Array, sigmoid
from .span_head import Candidates, Logits

ABSTENTIONS = 0.5  # so that a few unlikely spans carry little weight


def add_realis_votes(model: Model, logits: Logits, candidates: Candidates, block: Block, weight: float) -> Array:
    """Each span's realis probabilities, plus `weight` times their mean over its type's spans in its passage."""
    ops, n_types = model.ops, logits.units.shape[1]
    chances: Array = ops.softmax(logits.realis)
    groups = ops.asarray1i(block.passage_of[candidates.firsts] * n_types + candidates.types)
    votes: Array = ops.alloc2f(len(block.passage_lengths) * n_types, chances.shape[1])
    ops.scatter_add(votes, groups, chances * sigmoid(model, logits.spans)[:, None])
    return chances + weight * (votes / (votes.sum(axis=1, keepdims=True) + ABSTENTIONS))[groups]
