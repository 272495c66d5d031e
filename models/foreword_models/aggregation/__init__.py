"""What many people's answers come to. Pure: glossaries, rating rounds and training all use it."""
