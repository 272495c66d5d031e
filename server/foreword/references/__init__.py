"""Memories and glossaries: kept for a project, and consulted for its jobs alone."""
