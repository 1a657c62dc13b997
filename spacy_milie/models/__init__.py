"""Scores for the next slot, given the slots so far."""
