"""The equivalence checker: whether two versions play the same.

`verdict` goes through what has changed from the bottom up. For each subject it lets `search` try `situations`, in
which `compare` decides the matter exactly; `bisimulation` covers all situations by a shorter road. The package
`witnesses` shrinks a difference, confirms it, and writes it out as a command that anyone can run.
"""
