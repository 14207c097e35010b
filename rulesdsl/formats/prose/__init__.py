"""A rulebook's prose: Markdown files, cut into chapters and a passage for each citation."""
