"""From remarks to a draft of a codebook. All but `running` and `errand` is for the child."""
