"""The workbench: a local server, and in `page/` what it serves. Its routes are private, and may change."""
