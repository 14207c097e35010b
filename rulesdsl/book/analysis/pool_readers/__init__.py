"""What a flowchart can tell of a pool that it rolls, or of a hand that it deals.

The answer is a sufficient statistic: some *readers*, each a fold of a term over the pool. Two pools on which every
reader agrees lead the flowchart the same way, so exact odds need follow only one of them. `sites` finds the pools,
`uses` goes through the code that follows each, and `terms` makes its expressions into terms.
"""
