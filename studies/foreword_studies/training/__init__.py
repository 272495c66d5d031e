"""From what people did with suggestions to a better model, and the proof that it is better."""
