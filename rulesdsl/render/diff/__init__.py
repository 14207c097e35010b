"""The outputs of `diff`. `report` builds one document model, which is printed as text, Markdown or HTML."""
