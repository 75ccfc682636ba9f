"""Rules about the machine, its containers and its packages."""
