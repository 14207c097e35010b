"""The language server: diagnostics, completion, navigation, rename and formatting for editors, over LSP."""
