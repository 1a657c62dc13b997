"""From label files to a trained, exported model."""
