"""The learners that suit many games. `catalogue` lists those of one game."""
