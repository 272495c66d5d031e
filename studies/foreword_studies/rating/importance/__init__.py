"""The source words that raters marked, beside those that the model relied on."""

DECISIVE_SHARE = 0.5
"""A word is decisive if more than this share of two or more raters marked it."""
LEAST_FALL = 0.5
"""In nats. A decisive word whose removal costs the model less was overlooked."""
