"""Manifests of launches that run on a cluster."""
