"""Where secrets flow in a rulebook's code. The checker, the generator, the views and the bot all go by this.

It reads only the code, so nothing that it decides depends on a secret's value. `flow.follow_secrets` is the way in.
"""
