"""Digests on a schedule: fetch, list what is new, deliver it once."""

from graphrec.jobs.jobs import Jobs

__all__ = ["Jobs"]
