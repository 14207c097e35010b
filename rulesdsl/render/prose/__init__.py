"""Shows the passages of a rulebook: as text, as HTML, and behind the citations of any page or diagram."""
