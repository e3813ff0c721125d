"""The widgets and demonstrations that belong to one game."""
