"""The failures that the models raise on purpose."""


class ModelError(Exception):
    """A model cannot be fetched, converted or loaded. The message gives cause and remedy."""


class HubRefusalError(ModelError):
    """The hub was reached and said no, so asking again would not help."""

    def __init__(self, status: int) -> None:
        super().__init__(
            f"The hub answered {status}. Check the name; a gated model needs HF_TOKEN to be set."
        )
        self.status = status


class NoWorkerError(ModelError):
    """The model runs only on workers, and none has it just now."""


class TooMuchTextError(ModelError):
    """A request is past a stated limit. The message says which, for the person to read."""
