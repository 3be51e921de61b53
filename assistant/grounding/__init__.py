"""Ties answers to the passages that bear them out. Nothing here imports Django."""
