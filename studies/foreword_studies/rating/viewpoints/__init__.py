"""A map and a shortlist from pairwise votes, on which minority views survive."""
