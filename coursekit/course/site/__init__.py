"""A course as a static web site, made by Sphinx."""
