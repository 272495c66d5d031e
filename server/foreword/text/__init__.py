"""Segments, edits, origins and replay. Pure."""
