"""All that a rater sees, and the checking of what they send."""
