"""A whole term: every lesson and tournament, added up for each student."""
