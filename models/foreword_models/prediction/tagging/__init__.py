"""Inline tags: taken out before the model reads a text, and put back into its suggestions."""
