"""A model as one web page that needs no other file and no network."""

from fuzzyrules.export.html.page import to_html

__all__ = ["to_html"]
