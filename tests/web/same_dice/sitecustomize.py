"""Python runs this in a server under test and in its workers, so that Step's "Roll for me" is no matter of luck."""

import secrets

secrets.randbelow = lambda bound: 4 % bound
