"""Writes. Each takes the actor, checks them, runs in their transaction and is audited."""
