"""Running a method with Lightning: run folders, checkpoints, EMA, validation and testing."""
