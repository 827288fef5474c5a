"""Removing what a document said from everywhere that Dyak keeps it.

`cards` and `files` change the tables, and save a `Cleanup` in the same transaction. A job then does what no transaction
can: `copies` clears the disk and what was learned, and `database` rewrites the space that deleted rows left.
"""
