"""Turning answers into marks: tasks by their checks, and the rest by a person."""
