"""The former place of `read_unlabelled`."""

from fuzzyrules.data.new_rows import Unlabelled, read_unlabelled

__all__ = ["Unlabelled", "read_unlabelled"]
