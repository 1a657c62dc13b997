"""From a model's scores to triples, for any model. No torch and no spaCy."""
