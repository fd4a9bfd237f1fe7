"""Event nuggets, realis and hoppers for spaCy."""

from . import storage  # noqa: F401  (registers the extensions)
