"""The reserved words. They stand apart from the lexer, so that spelling a name loads no parser."""

_RESERVED = """and ask break cancel choose continue do elif else expect false for given goto if in is let manual match
may maybe new none not or remove require return roll say secret true while"""
RESERVED = frozenset(_RESERVED.split())
