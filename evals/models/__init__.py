"""The small models that evaluations, tests and the demo run on."""
