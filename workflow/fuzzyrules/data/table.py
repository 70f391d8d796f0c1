"""The former name of `LoadedTable`."""

from fuzzyrules.data.loaded import LoadedTable as Table

__all__ = ["Table"]
