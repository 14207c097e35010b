"""Events as an author reads them: every step (`narration`), or what matters in a game (`digest`)."""
