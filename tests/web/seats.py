"""Seats, as their pages use them over HTTP."""

import json

from starlette.testclient import TestClient

from rulesdsl.web.server import application
from rulesdsl.workbench.served_books import served_books

HOSTS_TOKEN = "a-token-for-the-tests"


class Club:
    """A server that is open to the network, in the working folder. Its `client` has no token, and its `host` has."""

    def __init__(self):
        self.start()

    def start(self):
        self.app = application(served_books([]), ".", HOSTS_TOKEN)
        self.client = TestClient(self.app, base_url="http://localhost").__enter__()

    def stop(self):
        self.client.__exit__(None, None, None)

    def restart(self):
        self.stop()
        self.start()

    def host(self, route, **request):
        return self.client.post(f"/api/{route}", json=request, headers={"Cookie": f"rulesdsl_={HOSTS_TOKEN}"}).json()

    def begin(self, book="ford.rules", scenario="intro", **terms):
        """The game's name, then a seat for each side, and that of the observers."""
        begun = self.host("begin", book=book, scenario=scenario, apart=True, **terms)
        return begun["game"], *(Seat(self, token) for token in begun["tokens"].values())


class Seat:
    """It keeps all that it is sent."""

    def __init__(self, club, token):
        self.club, self.token, self.sent, self.seen = club, token, [], None

    def post(self, route, **request):
        reply = self.club.client.post(f"/seat/api/{route}", json=request, headers={"X-Seat": self.token})
        self.sent.append(reply.text)
        return reply

    def send(self, do, text=None, **more):
        """From the position that it last saw."""
        shown = {"at": self.seen["at"], "drawn": self.seen["scene"]["map"]} if self.seen else {}
        reply = self.post("move", **{"do": do, "text": text, **shown, **more}).json()
        self.seen = reply if "at" in reply else self.seen
        return reply

    def do(self, do, text=None, **more):
        self.send("look")
        return self.send(do, text, **more)

    def play(self, *answers):
        self.send("look")
        for answer in answers:
            assert "at" in self.send("answer", answer), self.sent[-1]
        return self.seen

    def has_news(self):
        return self.post("follow", mark=self.seen["mark"]).json()["changed"]

    def log(self):
        return [line["text"] for line in self.send("look")["log"]]


def answer_to(question, chance):
    """Any answer that the card allows."""
    words = [each["word"] for each in question.get("options", ())]
    if question["kind"] == "selection":
        return f"[{','.join(chance.sample(words, question['low']))}]"
    if question["kind"] == "value":
        return chance.choice(question["field"]["options"])["word"]
    return chance.choice(words) if words else ""


def entries_of(save):
    return [json.loads(line) for line in save.read_text().splitlines()[1:]]
