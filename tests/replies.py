"""The workbench's handlers, with their replies as a page gets them."""

import json

from rulesdsl.workbench import contents, odds, start_form, step
from rulesdsl.workbench.handlers import written
from rulesdsl.workbench.reader import Reader

AUTHOR = Reader(author=True)


def as_sent(reply):
    return json.loads(written(reply))


def _sent_by(handler):
    return lambda *arguments: as_sent(handler(*arguments))


contents_of, form, study = map(_sent_by, (contents.contents_of, start_form.form, odds.study))
walk, chances = map(_sent_by, (step.walk, step.chances))
