"""The one path from an upload, a bulk call or a source to searchable chunks.

intake -> reading (parse, chunk; a new document is now found by keyword) -> embedding -> outcomes
"""
