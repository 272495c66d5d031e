"""Whether to speak, and how much to say. Pure."""
