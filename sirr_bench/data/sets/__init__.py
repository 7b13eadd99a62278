"""Sets on disk: their layouts, the named ones, their archives and their captions."""
