"""Proves two versions of a rule the same without running them: symbolic execution, then one query to z3.

| module                                            | job                                                        |
|---------------------------------------------------|------------------------------------------------------------|
| `terms`, `arithmetic`, `lists`, `states`          | values and states, as formulas in the rule's inputs        |
| `scope`, `expressions`, `builtins`, `statements`  | the executor, which mirrors `engine.lower`                 |
| `accumulators`                                    | loops that are sums or comprehensions                      |
| `observations`                                    | all that can be observed of one thing, as one term         |
| `callees`                                         | what is assumed of a call that is not followed             |
| `axioms`, `solver`                                | what z3 is told of those terms, and the query              |
| `prover`                                          | what may be assumed, and the attempts                      |
"""
