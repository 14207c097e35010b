"""All that a player or a rule can observe, which is all that `same` has to cover.

| what is observed                                 | where it is modelled                                     |
|--------------------------------------------------|----------------------------------------------------------|
| who is asked, the options, the position, results | `play.stops`                                             |
| values in prompts, reasons and announcements     | `texts` finds them, `wording` lines them up, `play.stops` |
| what a menu offers, a fact's question, invariants | `play.aspects`                                           |
| who knows what                                   | `secrets`, `play.knowledge`                              |
| names and wording that reach a Text value        | `texts`, `spelling`                                      |
| scenarios                                        | `scenarios`                                              |
| who sees a declaration; which situations exist   | `play.declared`                                          |

`editions` prepares two books, so that all of this is in their prints and none of their wording is.
"""
