"""What users write beside their rules: scenarios, and values typed as words."""
