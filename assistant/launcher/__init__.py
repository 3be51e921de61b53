"""Starts Citewell: the data directory, the embedded servers and the supervisor.

Nothing here imports Django until a command needs it.
"""
