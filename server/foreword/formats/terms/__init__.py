"""What the readers and writers of glossaries (`tbx`, `term_tables`) are made of."""
