"""The bundled English weights.

Each component has a "parsed" and a "plain" variant, in COMPONENT-VARIANT.msgpack: its architecture's config
and its weights in half precision. The word vectors are stored once, and go back into every layer that has a
"vectors" attr, as `WordVectors._asdict()`.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import srsly
from spacy.util import registry
from thinc.api import Model, to_numpy

from ..features.vectors import english_vectors

FOLDER = Path(__file__).parent
VARIANTS = ("parsed", "plain")  # best first


def pack(config: Mapping[str, Any], model: Model, dtype: str) -> bytes:
    state = model.to_dict()
    for attrs in state["attrs"]:
        attrs.pop("vectors", None)
    state["params"] = [
        {name: to_numpy(value).astype(dtype) for name, value in params.items() if value is not None}
        for params in state["params"]
    ]
    return srsly.msgpack_dumps({"config": dict(config), "state": state})


def export(component: str, variant: str, config: Mapping[str, Any], model: Model) -> None:
    """Make a trained model the bundled one. `config` is the component's `model` block."""
    (FOLDER / f"{component}-{variant}.msgpack").write_bytes(pack(config, model, "float16"))


class Bundle:
    """One component's variants. Each is built when first asked for."""

    def __init__(self, packed: dict[str, bytes], vectors: dict[str, Any]) -> None:
        self._packed = packed
        self._vectors = vectors
        self._models: dict[str, Model] = {}
        self._tuned: str | None = None

    @classmethod
    def of(cls, component: str) -> "Bundle | None":
        paths = {variant: FOLDER / f"{component}-{variant}.msgpack" for variant in VARIANTS}
        packed = {variant: path.read_bytes() for variant, path in paths.items() if path.exists()}
        return cls(packed, english_vectors()._asdict()) if packed else None

    @property
    def variants(self) -> list[str]:
        return [variant for variant in VARIANTS if variant in self._packed]

    @property
    def built(self) -> Iterable[Model]:
        return self._models.values()

    def get(self, variant: str) -> Model:
        if variant not in self._models:
            packed = srsly.msgpack_loads(self._packed[variant])
            settings = {name: value for name, value in packed["config"].items() if name != "vectors"}
            # Resolving the whole block as a config would scan every installed package's entry points.
            build = registry.architectures.get(settings.pop("@architectures"))
            model = build(**settings, **({"vectors": None} if "vectors" in packed["config"] else {}))
            state = packed["state"]
            state["params"] = [{name: v.astype("float32") for name, v in params.items()} for params in state["params"]]
            for node in model.from_dict(state).walk():
                if "vectors" in node.attrs:
                    node.attrs["vectors"] = self._vectors
            self._models[variant] = model
        return self._models[variant]

    def keep_for_tuning(self, variant: str) -> Model:
        """Drop the other variant, which would otherwise answer for some documents without the tuning."""
        self._packed, self._models, self._tuned = (
            {variant: self._packed[variant]},
            {variant: self.get(variant)},
            variant,
        )
        return self._models[variant]

    def to_bytes(self) -> bytes:
        """Everything is stored, so that a saved pipeline keeps its results when the package's weights change."""
        packed = dict(self._packed)
        if self._tuned is not None:
            config = srsly.msgpack_loads(packed[self._tuned])["config"]
            packed[self._tuned] = pack(config, self.get(self._tuned), "float32")
        return srsly.msgpack_dumps({"packed": packed, "vectors": self._vectors})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Bundle":
        return cls(**srsly.msgpack_loads(data))
