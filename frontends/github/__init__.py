"""The GitHub bot."""
