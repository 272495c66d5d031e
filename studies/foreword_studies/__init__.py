"""Research on top of the server."""
