"""Reads and writes CSV and XLSX, and fills charts from them."""
