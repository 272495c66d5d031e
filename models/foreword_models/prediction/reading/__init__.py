"""Reading aids: what is translated so far, and a word's translations and alternatives."""
