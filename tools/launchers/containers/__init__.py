"""Docker, Podman and Compose."""
