"""Comparing the methods on a home's own data."""
