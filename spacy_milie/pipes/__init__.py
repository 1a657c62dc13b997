"""The spaCy components: from documents to passages to triples."""
