"""Digests on a schedule: fetch, list what is new, deliver it once."""
