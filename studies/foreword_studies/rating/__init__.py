"""People judge texts: rounds, the raters' pages, and what their answers come to."""
