"""The `deepex` pipe: extraction with a pretrained encoder and no labels."""
