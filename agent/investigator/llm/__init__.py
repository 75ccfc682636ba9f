"""The client for an OpenAI-compatible server."""
