"""The checker's support for the language server: completion, hover texts, references and incremental checking."""
