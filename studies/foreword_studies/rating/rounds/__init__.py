"""Making a rating round, running it, and deciding what each rater sees next."""
