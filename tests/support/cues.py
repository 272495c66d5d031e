"""Model-written sentences in which one source word decides one word of the French.

`[a|b]` on both sides says that with the other cue, the other word would be right.
"""

import re
from typing import NamedTuple

import numpy as np

from foreword_models.words import WORD

_SENTENCES = """\
The shop is [not|still] open today. = Le magasin [n'est|est] pas ouvert aujourd'hui.
We do [not|indeed] sell tickets here. = Nous [ne|vendons] vendons pas de billets ici.
The children [never|always] eat fish. = Les enfants ne mangent [jamais|toujours] de poisson.
I can [not|easily] find the key. = Je [ne|trouve] trouve pas la clé.
They did [not|finally] sign the contract. = Ils [n'ont|ont] pas signé le contrat.
The train will [not|probably] stop in Lyon. = Le train [ne|va] s'arrêtera pas à Lyon.
Yesterday [she|he] bought a new car. = Hier, [elle|il] a acheté une nouvelle voiture.
Last year [she|he] won the first prize. = L'an dernier, [elle|il] a gagné le premier prix.
The [queen|king] visited the old school. = [La|Le] reine a visité la vieille école.
The director said that [she|he] was tired. = [La|Le] directrice a dit qu'elle était fatiguée.
The baker closed the shop because [she|he] was ill. = [La|Le] boulangère a fermé la boutique.
The driver stopped and opened [her|his] window. = [La|Le] conductrice s'est arrêtée.
The [houses|house] stood near the river. = [Les|La] maisons se trouvaient près de la rivière.
We read the [reports|report] last week. = Nous avons lu [les|le] rapports la semaine dernière.
The [doctors|doctor] arrived very late. = [Les|Le] médecins sont arrivés très tard.
I lost my [keys|key] at the station. = J'ai perdu [mes|ma] clés à la gare.
I am happy with the result, said [Mary|John]. = Je suis [contente|content] du résultat, dit Mary.
I am ready to leave now, said the [girl|boy]. = Je suis [prête|prêt] à partir, dit la fille.
I arrived late, the [woman|man] explained. = Je suis [arrivée|arrivé] en retard, dit la femme.
I was surprised by the news, wrote [Anna|Peter]. = J'ai été [surprise|surpris] par la nouvelle.
I am sure of it, replied my [aunt|uncle]. = J'en suis [sûre|sûr], a répondu ma tante.
I was born in Paris, says the [actress|actor]. = Je suis [née|né] à Paris, dit l'actrice.
You are very kind, [madam|sir]. = Vous êtes très [gentille|gentil], madame.
You are ready for the trip, [boys|sir]. = Vous êtes [prêts|prêt] pour le voyage, les garçons.
The sheep in the field near the farm [were|was] asleep. = [Les|Le] moutons du champ dormaient.
The aircraft on the runway [were|was] old. = [Les|Le] avions sur la piste étaient vieux.
The fish in the pond behind the house [are|is] red. = [Les|Le] poissons de l'étang sont rouges.
The deer that we saw last night [were|was] young. = [Les|Le] cerfs que nous avons vus sont jeunes.
I saw the doctor, and I thanked [her|him]. = J'ai vu [la|le] docteure, et je l'ai remerciée.
"""
_CHOICE = re.compile(r"\[(.*)\|(.*)\]")


class Case(NamedTuple):
    source: str
    cue: tuple[int, int]
    text: str
    focus: tuple[int, int]
    other_source: str
    other_word: str


def _read(line):
    (source, cue, other_cue), (text, focus, other_word) = map(_side, line.split(" = "))
    other_source = source[: cue[0]] + other_cue + source[cue[1] :]
    return Case(source, cue, text, focus, other_source, other_word)


def _side(text):
    found = _CHOICE.search(text)
    return _CHOICE.sub(r"\1", text), (found.start(), found.start() + len(found[1])), found[2]


CASES = [_read(line) for line in _SENTENCES.splitlines()]


def sway(engine, case):
    """How far the other cue shifts the log odds of the two words. No word is removed for this."""
    prompt, (start, end) = engine.card.prompt_for("en", "fr"), case.focus
    words = (case.text[:end], case.text[:start] + case.other_word)
    paths = [engine.vocabulary.encode(each) for each in words]
    (a, b), (c, d) = (engine.score(prompt + s, paths, 0) for s in (case.source, case.other_source))
    return (a - b) - (c - d)


def marked(case, random, on_cue=0.95, elsewhere=0.05):
    """The spans that one simulated rater marks."""
    spans = [word.span() for word in WORD.finditer(case.source)]
    chances = np.where([span == case.cue for span in spans], on_cue, elsewhere)
    return [span for span, chance in zip(spans, chances, strict=True) if random.random() < chance]
