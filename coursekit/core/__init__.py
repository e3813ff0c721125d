"""The vocabulary that every game, algorithm and view shares."""
