"""Readers: their settings, filters, marks and access."""
