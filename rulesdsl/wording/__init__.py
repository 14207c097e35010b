"""What players are told, as data until a front end prints it.

`messages` has the data, `phrases` the sentences that are ours, `english` the printer, and `values` each way of
spelling a value.
"""
