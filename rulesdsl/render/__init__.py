"""Results as things to look at: text tables, sheets and charts."""
