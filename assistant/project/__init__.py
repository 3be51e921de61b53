"""The assembled product: settings, URLs, Celery and the database's shape."""
