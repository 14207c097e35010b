"""Monte Carlo simulation: many numbered runs, played by any number of workers and counted in order.

A run depends only on its trial, the seed and its number (`trials`). Batches of consecutive numbers go to a *crew* of
workers: this process, others (`local_pool`) or a `cluster`. They are counted strictly by number (`schedule`), into
`counts` that do not care where one batch ends. So the counts are the same for any crew, a lost batch can be played
again, and a study that is cut short holds runs 0 to k, the slow ones as well as the quick.
"""
