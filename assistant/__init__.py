"""Answers, and the assembled product."""
