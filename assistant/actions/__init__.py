"""Writes. Each takes the actor, checks them and runs in their transaction."""
