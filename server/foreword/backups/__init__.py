"""Backing the data folder up, restoring it, and the ledger of what must not come back."""
