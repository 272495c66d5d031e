"""The one failure that the models raise on purpose."""


class ModelError(Exception):
    """A model cannot be fetched, converted or loaded. The message gives cause and remedy."""
