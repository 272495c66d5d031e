"""Translators' files, read and written. Nothing here knows of the database or the web."""
