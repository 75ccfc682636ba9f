"""Measuring the doctor."""
