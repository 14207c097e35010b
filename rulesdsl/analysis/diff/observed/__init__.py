"""The model of observation: all that a player or a rule can observe, which is all that `same` has to cover.

| what is observed                                  | where it is modelled                                       |
|---------------------------------------------------|------------------------------------------------------------|
| who is asked, the options, the position, results  | `behaviour.stops`                                          |
| values in prompts, reasons and announcements      | `shown_texts`, then `rewording`, then `behaviour.stops`    |
| what a menu offers, a fact's question, invariants | `behaviour.aspects`                                        |
| who knows what                                    | `secrets`, `behaviour.beliefs`                             |
| names and wording that reach a Text value         | `shown_texts`, `names_in_texts`                            |
| values that `words` show                          | `words`                                                    |
| scenarios                                         | `scenarios`                                                |
| who sees a declaration; which situations exist    | `behaviour.declarations`                                   |

`editions` prepares two books, so that all of this is in their fingerprints and none of their wording is.
"""
