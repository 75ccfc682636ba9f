"""Starting an engine, watching it load, and testing what it says."""
