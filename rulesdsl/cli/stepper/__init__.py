"""`rulesdsl step`. The console and the questions know nothing of the session, so any front end at a terminal can
use them; the session reads no input; `dialogue` joins the two."""
