"""The largest inputs that omnibench accepts. The schemas state the same figures."""

MAX_TEXT_CHARS = 1_000_000
MAX_ID_CHARS = 1_000
MAX_LINE_BYTES = 16 * 2**20
MAX_DOCUMENT_BYTES = 4 * 2**30
MAX_SAMPLES = 5_000_000
MAX_MESSAGES = 10_000
MAX_CLIP_S = 6 * 3600
MAX_NESTING = 16
MAX_SECONDS = 1_000_000_000
