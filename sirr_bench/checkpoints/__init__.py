"""The checkpoint format and its migrations; export, import, and loading a model."""
