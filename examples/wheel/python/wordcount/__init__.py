"""Splits texts into words, and counts them."""

from ._native import count, for_each_word, most_common

__all__ = ["count", "for_each_word", "most_common"]
