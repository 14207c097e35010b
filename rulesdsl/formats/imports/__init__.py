"""One-time converters from spreadsheets and Tiled maps to the text of layers and scenarios."""
