"""Recipes that turn two photographs into a mixture with known layers."""
