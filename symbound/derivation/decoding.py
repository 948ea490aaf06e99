"""Decode the bytes of a user's file to text."""

UNICODE = ("utf-32", "utf-16", "utf-16-le", "utf-16-be", "utf-8-sig", "utf-8")


def decoded(content: bytes, encodings: tuple[str, ...] = UNICODE, errors: str = "strict") -> str:
    """Return the text without its byte-order mark. Raise UnicodeError if it is in none of the encodings.

    The last of the encodings is the one for content that is too short to tell. `errors` is as in
    `bytes.decode`.
    """
    import chardet  # slow to import

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=encodings, no_match_encoding=encodings[-1]
    )
    if found["encoding"] is None:
        raise UnicodeError("it is not text")
    return content.decode(found["encoding"], errors)
