"""Building blocks for compiled code. Importing one costs a second, so do it late."""
