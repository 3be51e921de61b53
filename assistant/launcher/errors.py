class CannotStart(Exception):
    """Something the operator must put right. The message says what, and is shown as it is."""
