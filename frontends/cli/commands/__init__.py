"""One module per command, with a function of the same name or its own `register(app)`."""
