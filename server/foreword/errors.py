"""Failures that reach a person. Each message gives the cause and any remedy."""


class ForewordError(Exception):
    pass


class BadInputError(ForewordError):
    pass


class NotFoundError(ForewordError):
    pass


class StorageError(ForewordError):
    """The database cannot be opened or written just now."""


class FolderBusyError(ForewordError):
    """Another process holds the data folder."""
