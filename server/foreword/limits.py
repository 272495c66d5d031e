"""Every limit on what a client may send. docs/security.md lists them."""

MESSAGE_BYTES = 2 * 1024 * 1024
FRAME_BYTES = 8 * 1024 * 1024
REQUEST_BYTES = 64 * 1024 * 1024
SEGMENT_CHARACTERS = 2_000_000
SOURCE_SEGMENTS = 100_000
NAME_CHARACTERS = 200
REMARK_CHARACTERS = 5000
RULE_CHARACTERS = 200
RULES = 1000
"""For each person and project."""
PROPOSAL_CHANGES = 10_000
"""A proposal to replace text lapses after so many changes elsewhere."""
SPELLING_CHARACTERS = 20_000
EVENTS_A_SECOND = 2000
EVENT_BURST = 10_000
CHARACTERS_AN_EVENT = 1000
"""This much text counts as one more event against the rate."""
UNACKNOWLEDGED_EVENTS = 5000
QUERY_CHARACTERS = 100_000
QUERY_ROWS = 10_000
QUERY_ROWS_ON_REQUEST = 5_000_000
QUERY_RESULT_BYTES = 256 * 1024 * 1024
DOWNLOAD_BYTES = 1024 * 1024 * 1024
SAVED_QUERIES = 500
FILE_BYTES = 50 * 1024 * 1024
UNPACKED_BYTES = 500 * 1024 * 1024
"""All that is read from one upload's archives, nested ones included."""
ARCHIVE_MEMBERS = 10_000
ARCHIVE_DEPTH = 4
XML_DEPTH = 200
XML_ELEMENTS = 5_000_000
"""Held at once. A Word document of 100,000 sentences has about half as many."""
WORKBOOK_CELLS = 20_000_000
"""In all sheets, counting the empty ones to the left of a row's last."""
MEMORY_FILE_BYTES = 1024 * 1024 * 1024
COLLECTION_ENTRIES = 2_000_000
