"""The one failure that aggregation raises on purpose."""

from foreword_models.errors import ModelError


class AggregationError(ModelError):
    """The answers do not suit the method, or are past a limit. The message is for the person."""
