"""Keeps postings, tallies and sketches in step with the chunks that members can read."""
