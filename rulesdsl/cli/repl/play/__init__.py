"""The terminal front end of `rulesdsl play`."""
