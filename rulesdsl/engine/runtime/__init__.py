"""The run-time library. Each function takes the world first if it needs it, and raises a Fault on misuse."""
