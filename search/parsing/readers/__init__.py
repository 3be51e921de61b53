"""One module a format. Each has `read(data, draft)`, and runs only inside the sandbox."""
