"""Models and the suggestions made from them. Knows nothing of sockets or storage."""
