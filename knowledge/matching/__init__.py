"""Diagnoses a report from its text: known cases first, then a weighted guess at the family."""
