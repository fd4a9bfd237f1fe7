"""The libraries of the `utd` extra, which only training needs."""

from importlib import import_module
from types import ModuleType


def import_extra(module: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f'{purpose} needs the `utd` extra ({error}). Install it with `pip install "spacy-event-nugget[utd]"`.'
        ) from error
