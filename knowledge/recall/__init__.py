"""Past cases, solved issues and verified repairs that resemble a failure."""
