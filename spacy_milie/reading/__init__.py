"""Corpus readers: users' files to documents, and documents to parts that a parser can take."""
