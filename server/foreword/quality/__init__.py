"""Checks on a translation, and its spelling. Pure, but for reading dictionaries."""
