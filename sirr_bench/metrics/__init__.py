"""Image quality metrics. Nothing here imports Lightning."""
