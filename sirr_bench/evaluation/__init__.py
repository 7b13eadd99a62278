"""Protocols, the one scorer, and result files."""
