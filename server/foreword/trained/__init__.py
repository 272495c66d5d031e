"""Trained models: whose text they may learn from, who may use them, and their end."""
