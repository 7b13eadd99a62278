"""Reading, layering and parsing configs."""
