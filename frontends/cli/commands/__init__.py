"""One module per command. Each has `register(app)` and imports its heavy parts when it runs."""
