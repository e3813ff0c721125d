"""Ways to look at scenes: the replay player, the interactive stage and charts."""
