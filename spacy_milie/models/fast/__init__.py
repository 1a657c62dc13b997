"""The shipped model: one encoding of a passage serves all of its states."""
