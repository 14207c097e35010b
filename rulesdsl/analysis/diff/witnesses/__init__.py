"""Turns a situation in which two versions differ into a witness that a person can run."""
