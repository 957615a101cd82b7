"""How much one input may hold. Each limit is well above what a listener brings."""

from app.errors import SegueError

MAX_UPLOAD_BYTES = 100 * 2**20  # also for each file in a zip
MAX_TEXT_CHARS = 5_000_000
MAX_UNPACKED_BYTES = 2**30
MAX_ZIP_MEMBERS = 5_000
MAX_RECORDS = 1_500_000  # in a file or a whole zip: lines, JSON objects and lists, or pairs of XML elements
MAX_LINE_CHARS = 100_000  # in a table
MAX_COLUMNS = 500
MAX_DEPTH = 50  # of JSON and XML
MAX_ROWS = 100_000  # different tracks
MAX_NAME_CHARS = 300  # longer names are cut
MAX_COLLECTION_LINKS = 200  # playlist, album, artist and short links
MAX_REMOTE_LINKS = 10  # those of them that Spotify has to be asked about

TOO_LARGE = "too_large"


def too_large(problem: str) -> SegueError:
    return SegueError(TOO_LARGE, f"{problem}. Send a smaller part, such as one playlist or one year.", 413)


def too_deep(kind: str) -> SegueError:
    return SegueError(TOO_LARGE, f"This {kind} is nested more than {MAX_DEPTH} levels deep, which no playlist is.", 413)
