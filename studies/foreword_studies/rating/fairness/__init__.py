"""Fair guidance: whether a label sways a rater, a private lesson if so, and a second look."""
