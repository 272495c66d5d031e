"""Coding what people said: a drafted codebook, several coders, and their agreement."""
