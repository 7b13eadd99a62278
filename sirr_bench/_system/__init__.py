"""Files, threads, hardware, downloads and the environment. Nothing here knows about reflections."""
