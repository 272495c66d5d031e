"""From examples to a merged checkpoint. `recipe` and `original` import no torch."""
