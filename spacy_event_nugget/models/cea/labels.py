"""The labels that each stage learns, and the rules that act on the output."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...scoring.matching import normalise

ANY_EVENT = "Event"
DIE, ATTACK = "Life.Die", "Conflict.Attack"

TARGETS: dict[str, Callable[[str], str]] = {
    "subtype": lambda label: label,
    "coarse": lambda label: label.partition(".")[0],
    "detection": lambda label: ANY_EVENT,
}


class OutputRules(NamedTuple):
    keep_types: Sequence[str] | None = None
    attack_with_die: bool = False

    def outputs(self, labels: Sequence[str]) -> list[list[str]]:
        """For each label, the types to write when the network picks it. Case and punctuation do not count."""
        spellings = {normalise(label): label for label in labels}

        def spell(setting: str, names: Sequence[str]) -> list[str]:
            if unknown := [name for name in names if normalise(name) not in spellings]:
                raise ValueError(f"{setting} needs the types {unknown}, but the model's types are {list(labels)}.")
            return [spellings[normalise(name)] for name in names]

        outputs = {label: [label] for label in labels}
        if self.attack_with_die:
            die, attack = spell("attack_with_die", [DIE, ATTACK])
            outputs[die].append(attack)
        kept = labels if self.keep_types is None else spell("keep_types", self.keep_types)
        return [[name for name in outputs[label] if name in kept] for label in labels]
