"""Find the events of whole collections, on one core, many cores or a Dask cluster."""

from .api import Outcome, annotate, annotate_texts

__all__ = ["Outcome", "annotate", "annotate_texts"]
