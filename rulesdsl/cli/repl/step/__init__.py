"""`rulesdsl step`. `stepper` reads no input and prints nothing; `dialogue` joins it to the terminal."""
