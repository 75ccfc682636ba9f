"""Which options and variables switch an engine's modules on or off, derived from its source."""
