"""Taking work in: which files there are, whose they are, and which sheet each one is."""
