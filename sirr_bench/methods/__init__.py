"""Reflection removal methods, and the one wrapper that runs them on images of any size."""
