"""Shrink and perturb (Ash and Adams, 2020): trained weights keep what they know, but learn as freely as new ones."""

from collections.abc import Mapping

from thinc.api import Model

NOISE = 0.5  # as a share of the spread of new weights
BIAS_SHARE = 0.5


def measure_spreads(layer: Model) -> dict[str, float]:
    return {name: float(layer.get_param(name).std()) for name in layer.param_names}


def loosen(layer: Model, new_spreads: Mapping[str, float]) -> None:
    """Scale the layer's trained weights to the spread that new ones have, and add noise."""
    for name, spread in new_spreads.items():
        weights = layer.get_param(name)
        if spread:
            weights = spread * (weights / weights.std() + NOISE * layer.ops.xp.random.standard_normal(weights.shape))
        else:  # new biases are all zero
            weights = BIAS_SHARE * weights
        layer.set_param(name, weights.astype("float32"))
