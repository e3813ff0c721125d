"""Checks: exercises, the two halves that mark them, and feedback."""
