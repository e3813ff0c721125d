"""The course as a folder: finding, building and starting it, and keeping progress."""
