"""`rulesdsl step`. `stepper` moves the run and reads no input; `dialogue` joins it to the terminal."""
