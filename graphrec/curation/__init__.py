"""Correcting what was loaded."""
