"""Spreads `bashrisk agree` and `bashrisk eval` over a Ray cluster, in which each node has its own Docker engine."""

from ._run import Report, run

__all__ = ["Report", "run"]
