"""`doctor`: the checks of a machine, the process that runs them, and their report."""
