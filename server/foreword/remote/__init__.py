"""Inference on other machines, through NATS. Nothing here is imported without `--nats`."""
