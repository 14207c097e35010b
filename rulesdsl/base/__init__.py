"""What every other package needs: source positions, diagnostics, exact numbers and limits."""
