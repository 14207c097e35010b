"""The headings and notes of the living rulebook. As in `phrases`, a member's value is the English."""

import enum


@enum.unique
class ProsePhrase(enum.Enum):
    # The page
    PAGE_TITLE = "{title}: rulebook"
    RULEBOOK = "Rulebook"
    VERSION = "Version {version}"
    BUILDS_ON = "Builds on {layers}"
    NO_PROSE = (
        "This rulebook has no text yet. Write it in rulebook.md, under a heading such as “## @4.2 Zones of control”."
    )
    SEARCH = "Search by words or rule number"
    FOUND = "{count} found"
    NOTHING_FOUND = "No rule has all of those words."
    UNFOLD = "Unfold all"
    FOLD = "Fold all"
    CLOSE = "Close"

    # A passage, and what goes with it
    CHANGED_BY = "Changed by {layer}"
    REPLACED_BY = "Replaced by {layer}"
    ADDED_BY = "Added by {layer}"
    REPLACING = "In {layer}, replacing the text of {earlier}."
    EARLIER_TEXT = "Earlier text"
    FROM_LAYER = "from {layer}"
    REPLACES_STEP = "{layer} replaces the step “{step}”."
    ADDS_STEP = "{layer} adds the step “{step}”."
    DROPS_STEP = "{layer} drops the step “{step}”."
    EXAMPLE = "Example"
    DIAGRAM = "Diagram"
    CHOICES = "Choices"
    TABLE = "Table"
    SEE_ALSO = "See also"
    READING = "Reading"
    UNDER = " under "
    FOR_AUTHORS = "For authors"
    RULES = "Rules:"
    STARTS_FROM = "It starts from the scenario “{title}”."

    # At the back
    OTHERS = "Other tables, diagrams and examples"
    INDEX = "Index of tables and diagrams"
    NUMBERS_MEAN = "▸ 12 in a diagram means: see the table or diagram with that number."
    REPLACES_TEXT = "Replaces the text of"
    CHANGES = "Changes"
    ADDS_RULES = "Adds the rules"
    CHANGES_NO_RULE = "It changes no rule."
