"""Reading, changing and launching. Nothing here knows of graphs or language models."""
