"""A round with fair guidance on the server, and a rater who may go by its labels."""

from tests.support.raters import Rater
from tests.support.rating import add_round

LABELS = ("<i>machine", "human")


def fair_round(server, **scheme):
    """Each rater does four blind ratings, and then seven pairs twice."""
    items = [{"text": f"Text {n} goes on{' and on' * (n % 5)}."} for n in range(28)]
    scheme = {"labels": LABELS, "turns_per_rater": 4, "repeat_share": 0, **scheme}
    return add_round(server, items=items, **scheme)


class Judge:
    """Gives each text four points, less the penalty under the first label."""

    def __init__(self, server, made, penalty=0):
        self.rater, self.penalty, self.shown = Rater(server, made.link).read(), penalty, []

    def rate(self, turns=100):
        """Until a pause, which it returns."""
        state = self.rater.state()
        while "next" in state and len(self.shown) < turns:
            screen = state["next"]["screen"]
            self.shown.append((screen["texts"][0]["text"], screen["label"]))
            penalty = self.penalty * (screen["label"] == LABELS[0])
            state = self.rater.choose(state["next"], 3 - penalty)
        return state.get("pause")

    def page(self, path=""):
        address, headers = self.rater.link + path, {"Accept": "text/html"}
        return self.rater.http.get(address, headers=headers, follow_redirects=True).text

    def post(self, path):
        assert self.rater.http.post(self.rater.link + path).status_code == 200

    def read(self, notice):
        page = self.page("/lesson")
        self.post(f"/lesson/{notice}")
        return page
