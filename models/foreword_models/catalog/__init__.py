"""Which models exist; download and conversion."""
