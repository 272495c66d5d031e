"""A round's results in words, tables and charts, for its page and the study report alike."""
