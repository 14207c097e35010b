"""Taint analysis of where secrets flow in a rulebook's code.

The checker, the code generator, the views and the bot all rely on it. It reads only the code, so nothing that it
decides depends on a secret's value. It starts at `fixpoint.follow_secrets`.
"""
