"""Documents on paper.

python-docx is slow to load, so `checking`, `envelopes`, `placeholders` and `standard` are imported where they are used.
"""
