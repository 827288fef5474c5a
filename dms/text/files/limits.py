"""What reading one file may take."""

MOST_PAGES = 2000
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_MEMBERS = 10_000
MOST_PIXELS = 150_000_000
# A page is recognised at no more than A4 at 300 dots an inch.
LONGEST_SIDE = 3500
MOST_CHARACTERS = 2_000_000
DEEPEST_NESTING = 5
MOST_MEMORY_BYTES = 2 * 2**30
MOST_SECONDS = 600

# A file that needs more than either is a long one, and is read where it holds up no short one.
SHORT_SCANS = 5
SHORT_SECONDS = 30

# Pages further on are searched and shown, but the places of their words are not kept.
MOST_MARKED_PAGES = 300
# The longer side of a page's picture and of its thumbnail, in pixels.
SHOWN_SIDE = 2000
THUMBNAIL_SIDE = 320
DRAWING_SECONDS = 30
CONVERSION_SECONDS = 90
