"""What a person sees: results in a terminal and in Markdown."""
