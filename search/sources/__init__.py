"""Folders, buckets and sites. Each is listed first, and fetched only where it has changed."""
