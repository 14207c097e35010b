"""Balance studies: many numbered runs, played anywhere and counted in order.

A run depends only on its trial, the seed and its number (`trials`). Batches of consecutive numbers go to a crew: this
process, others (`jobs`) or a cluster (`cluster`). They are counted strictly by number (`schedule`), into ledgers that
do not care where one batch ends (`ledgers`). So the counts are the same for any crew, a lost batch can be played
again, and a study that is cut short holds runs 0 to k, the slow ones as well as the quick.
"""
