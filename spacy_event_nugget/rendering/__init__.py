"""Draw annotated documents as one self-contained HTML page."""

from .api import Page, render

__all__ = ["Page", "render"]
