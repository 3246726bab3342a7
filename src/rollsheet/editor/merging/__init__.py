"""Merging two copies of a character, part by part.

What only the other copy changed is taken, removals included. What both changed is a clash, for the
user to settle. So is any difference that the files' lineages do not explain, as between files that
were saved before lineages existed.
"""
