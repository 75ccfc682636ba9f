"""Text, words and YAML nodes that remember their place in a file, so that they can be edited."""
