"""Rules about what a command loads besides the model: adapters, drafts, parsers and templates."""
