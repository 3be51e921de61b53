"""Measures search on labelled questions, with the permissions of whoever asks."""
