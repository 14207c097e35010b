"""The workbench's handlers, with their replies as a page gets them."""

import json

from rulesdsl.web import catalog, situations, studies, walks
from rulesdsl.web.handlers import written


def as_sent(reply):
    return json.loads(written(reply))


def _sent_by(handler):
    return lambda *arguments: as_sent(handler(*arguments))


contents_of, form, study = map(_sent_by, (catalog.contents_of, situations.form, studies.study))
walk, chances = map(_sent_by, (walks.walk, walks.chances))
