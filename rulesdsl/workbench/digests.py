"""Short digests, by which a page and the server tell whether they have the same thing."""

import hashlib


def digest_of(thing: object) -> str:
    return hashlib.sha256(repr(thing).encode()).hexdigest()[:16]
