"""How large an import may be. docs/import.md states the same figures."""

MOST_ROWS = 2_000_000
MOST_COLUMNS = 500
MOST_RUBRICS = 20_000
LONGEST_ID = 200
LONGEST_NUMBER = 100

MEGABYTE = 1024 * 1024
LONGEST_CSV_LINE = 8 * MEGABYTE
LARGEST_JSON = 20 * MEGABYTE
LARGEST_UNPACKED_WORKBOOK = 1024 * MEGABYTE
WORKBOOK_MEMORY = 1536 * MEGABYTE
WORKBOOK_SECONDS = 600
# A zip of real documents unpacks to some twenty times its size at most; a small one may do anything.
MOST_UNPACKING_RATIO = 200
ALWAYS_UNPACKED = 256 * MEGABYTE
