"""Playing a class's agents against each other, or on the same private levels. See docs/tournaments.md."""
