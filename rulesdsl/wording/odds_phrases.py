"""The headings and notes of a table of odds. As in `phrases`, a member's value is the English."""

import enum


@enum.unique
class OddsPhrase(enum.Enum):
    # Outcomes
    NEVER_ENDS = "(never ends)"
    OTHER_VALUES = "(other values)"
    FAILED = "(failed)"
    OTHER_OUTCOMES = "({count} other outcomes)"
    ANSWER = "answer"

    # Means
    MEAN = "mean"
    MEAN_OF = "mean {mean}"
    EXTENT = "{mean}, from {low} to {high}"
    MARGIN_UNKNOWN = "(margin unknown)"
    NO_SPREAD = "(no spread seen, margin unknown)"
    LEAVING_OUT = "{mean}, leaving out {runs}"
    MEANS_LEAVE_OUT = "The means leave out {runs}."
    REFUSALS = "refusals"
    ENDLESS_RUNS = "runs that never end"

    # Notes
    ESTIMATE = "An estimate, not exact odds."
    ESTIMATE_WITHIN = "An estimate, not exact odds: a chance may be out by {points} percentage points (95% confidence)."
    LONG_FRACTIONS = "Fractions too long to show here are in --json and --csv."
    WARNING = "Warning: {caution}."

    # Best play
    BEST_PLAY = "Best play"
    ALWAYS = "always {answer}"
    MIXED = "Where answers have fractions, pick one at random with those chances, so that it cannot be foreseen."
    OWN_EARLIER = "own earlier answers"
    MEAN_AFTER = "mean after each answer"
    PAYOFFS = "These means count a yes as 1, and a no, no result, a refusal and never ending as 0."
    MORE_SITUATIONS = "… and {count} more situations, which --json lists"

    # Warnings
    WOULD_REFUSE = 'the rules would refuse "{action}" here: {reason}'
    WOULD_REFUSE_ALL = 'the rules would refuse every action that leads to this, such as "{action}" here: {reason}'
    DONE_ANYWAY = "{objection}; these figures suppose that it is done anyway"
    IN_ROWS = "with {rows}, {objection}"
    SEES_SECRETS = (
        "best play sees every secret, even those that the rules keep from the side that chooses, "
        "so these may not be the odds of a fair game"
    )
