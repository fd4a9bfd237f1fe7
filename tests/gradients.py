"""Compare a model's hand-written gradients with finite differences."""

import numpy
import pytest


def assert_gradients_match(model, learn, *, directions=2, step=1e-6):
    """`learn()` adds the gradients and returns the loss. It is reseeded, so dropout repeats."""

    def loss():
        numpy.random.seed(0)
        return learn()

    rng = numpy.random.default_rng(0)
    places = [(node, name) for node in model.walk() for name in node.param_names if node.has_param(name)]
    for node, name in places:
        node.set_param(name, node.get_param(name).astype("float64"))
    loss()
    gradients = [(node, name, node.get_grad(name).copy()) for node, name in places if node.get_param(name).size]
    for node, name, gradient in gradients:
        assert gradient.any(), f"{node.name}.{name} has no gradient"
        original = node.get_param(name)
        for _ in range(directions):
            direction = rng.standard_normal(original.shape)
            node.set_param(name, original + step * direction)
            above = loss()
            node.set_param(name, original - step * direction)
            below = loss()
            expected = (above - below) / (2 * step)
            assert (gradient * direction).sum() == pytest.approx(expected, rel=1e-4, abs=1e-5), (node.name, name)
        node.set_param(name, original)
