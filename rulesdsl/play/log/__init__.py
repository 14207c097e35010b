"""Events as lines to read: every step (`narration`), or what matters in a game (`story`)."""
