"""Games to and from saves. The entries themselves are declared in `formats.saves`, and made in `play.journal`."""
