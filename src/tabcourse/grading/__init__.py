"""Marking a class: from a folder or zip of notebooks to grades and feedback.

`command` takes the work through four rooms in turn: `intake`, `rerun`, `marking` and `reporting`.
"""
