"""The networks that papers compare against, as plain modules for `methods.supervised.Supervised`."""
