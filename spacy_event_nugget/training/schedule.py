"""The learning rate of our configs."""

from collections.abc import Iterable

from thinc.api import registry, warmup_linear


@registry.schedules("event_nugget.warmup_linear.v1")
def make_warmup_linear(initial_rate: float, warmup_steps: int, total_steps: int | str) -> Iterable[float]:
    """Thinc's schedule, for `total_steps = ${training.max_steps}`.

    `spacy debug data` builds an optimizer, which it never uses, without filling in such references. Thinc's
    own signature refuses the string.
    """
    return warmup_linear(initial_rate, warmup_steps, total_steps)  # type: ignore[arg-type]
