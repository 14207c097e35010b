"""The walk for large fights: states that differ only in cells which will never be read again are one.

It goes depth first, so once a state is finished the cells that anything after it reads are known, the measure's among
them. Any state that agrees on those is then the same state (`liveness`). So that such states can meet, a large
flowchart is walked as part of its caller (`steps`), and the items that a loop adds to a list are left undecided until
they are read (`deferring`). Worlds are packed into whole numbers (`packing`), and each piece of the machine's work is
remembered by the cells that it read (`read_index`).
"""
