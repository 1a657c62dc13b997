"""The model as published: marks in the text, a new encoding for each state, and BIO tags."""
