"""The rules of typing: which types are compatible, and how conditions narrow them."""
