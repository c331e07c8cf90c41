"""Trying new versions in a copy of the repository, and reporting what they change."""
