"""The command line: arguments in, one library call, the result printed."""
