"""Workbooks of every format as rows of text. They are read in a process of their own: see `__main__`."""

# The exit status for a workbook that needs a password.
PROTECTED = 3
