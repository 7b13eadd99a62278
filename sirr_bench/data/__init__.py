"""From files to batches: layouts, named sets, captions, synthesis and the one DataModule."""
