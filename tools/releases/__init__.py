"""What each published release of an engine accepts, known without installing it."""
