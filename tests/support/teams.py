"""Simulated teams who rate shared things and comment on them."""

from foreword_models.recommending.opinions import Comment, Stars

# Half of each list is not among the seed words, and has to be learned from the stars.
PRAISE = ["very useful", "no errors so far", "not bad", "spot on", "my go-to", "a time saver"]
BLAME = ["not good", "full of typos", "never helps", "hit and miss", "out of date", "needs redoing"]
ASIDES = ["for contracts", "on the spring manual", "since the update", "in short jobs", ""]
SCHOOLS = 3


def simulated_team(random, members, things, tastes, rated=0.5, silent=0.15):
    """Liking is a thing's quality, plus a school's taste for it, a member's leniency and noise.

    Good things are rated more often. `silent` is the share of the unrated that get a comment.
    """
    quality = [random.gauss(0, 0.7) for _ in range(things)]
    taste = [[random.gauss(0, tastes) for _ in range(things)] for _ in range(SCHOOLS)]
    ratings, comments = [], []
    for member in range(members):
        leniency = random.gauss(3.3, 0.4)
        for thing in range(things):
            liking = leniency + quality[thing] + taste[member % SCHOOLS][thing]
            names = f"m{member}", f"t{thing}"
            if has_stars := random.random() < rated * (1 + 0.3 * quality[thing]):
                ratings.append(Stars(*names, min(max(round(random.gauss(liking, 0.6)), 1), 5)))
            if random.random() < (0.4 if has_stars else silent):
                tone = random.choice(PRAISE if random.gauss(liking, 0.8) > 3 else BLAME)
                comments.append(Comment(*names, f"{tone} {random.choice(ASIDES)}"))
    return ratings, comments
