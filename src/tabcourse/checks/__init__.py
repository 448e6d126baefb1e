"""Self-checks for the exercise sheets.

A check has two halves. `Sheet.reduce` turns a student's variables into JSON, in the student's
process. `Sheet.judge` reads that JSON and runs none of the student's code, so a grader can call it
anywhere.
"""

from tabcourse.checks.student import start

__all__ = ["start"]
