"""Shared things, recommended from colleagues' stars and the sentiment of their comments."""
