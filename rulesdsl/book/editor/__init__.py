"""What only the language server needs of the checker."""
