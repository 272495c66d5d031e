"""The words by which each language tells formal from informal address.

An entry is `formal:informal`, with `/` between forms for the model to choose from. A `?` marks a
formal word that is also third person. One with a capital is formal only by that capital.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class AddressWords:
    pronouns: str
    """With the possessives. The subject comes first."""
    verbs: str = ""
    """`formal:indicative/imperative`. One with a leading `-` is an ending; the first fit counts."""
    exceptions: str = ""
    """Words that only look formal."""
    verbs_tell: bool = False
    """A formal verb is known by its form alone, with no pronoun beside it."""
    openers: str = ""
    """An imperative may follow these."""
    other_subjects: str = ""
    """A verb after these is theirs, although the formal pronoun follows."""
    slips: str = ""
    """`wrong:right`, for verbs of another person that a model puts after the informal subject."""
    cases: tuple[tuple[str, str], ...] = ()
    """The informal pronouns for a context, `previous pronoun next`, where grammar decides."""
    lookalikes: str = ""
    """`rare:common/common`. The model tells a rare form's gender better by common ones."""


ADDRESS_WORDS = {
    "de": AddressWords(
        "Sie?:du/dich Ihnen?:dir Ihr?:dein Ihre?:deine Ihrem?:deinem Ihren?:deinen Ihrer?:deiner "
        "Ihres?:deines",
        "sind:bist seien:sei haben:hast/hab werden:wirst können:kannst müssen:musst dürfen:darfst "
        "wollen:willst sollen:sollst möchten:möchtest mögen:magst wissen:weißt waren:warst "
        "wären:wärst geben:gibst/gib nehmen:nimmst/nimm lesen:liest/lies sehen:siehst/sieh "
        "helfen:hilfst/hilf sprechen:sprichst/sprich vergessen:vergisst/vergiss tun:tust/tu "
        "lassen:lässt/lass erhalten:erhältst/erhalte halten:hältst/halte laden:lädst/lade "
        "fahren:fährst/fahre tragen:trägst/trage treffen:triffst/triff essen:isst/iss "
        "-ten:test/te -den:dest/de -fnen:fnest/fne -chnen:chnest/chne -sen:st/se -zen:zt/ze "
        "-ßen:ßt/ße -en:st/e -ern:erst/ere -eln:elst/le",
        openers="bitte und oder dann",
        other_subjects="wir sie",
    ),
    "fr": AddressWords(
        "vous:tu/te/toi votre:ton/ta vos:tes vôtre:tien/tienne",
        "êtes:es soyez:sois avez:as ayez:aies/aie pouvez:peux voulez:veux devez:dois savez:sais "
        "allez:vas/va faites:fais dites:dis venez:viens prenez:prends mettez:mets voyez:vois "
        "lisez:lis écrivez:écris recevez:reçois connaissez:connais comprenez:comprends "
        "suivez:suis appelez:appelles/appelle achetez:achètes/achète étiez:étais aviez:avais "
        "obtenez:obtiens partez:pars veuillez: -issez:is -ndez:nds -oyez:oies/oie -ayez:aies/aie "
        "-uyez:uies/uie -erez:eras -irez:iras -rrez:rras -drez:dras -aurez:auras -evrez:evras "
        "-eriez:erais -rriez:rrais -driez:drais -evriez:evrais -ez:es/e",
        exceptions="chez assez nez rez-de-chaussée rendez-vous laissez-passer d'assez qu'assez",
        slips="ai:as a:as suis:es est:es vais:vas va:vas peut:peux veut:veux doit:dois",
        cases=(
            (r"(je|ils?|elles?|on|nous|tu|ne|qui) vous .*", "te"),
            (r"(à|de|pour|avec|chez|sans|par|sur) vous (?!.*(er|ir|re)$).*", "toi"),
            (r".* vous (.*ez|êtes|faites|dites|ne|[nml]'.*|vous|me|nous|y|en|l[ea]|les)", "tu"),
            (r".* vous .+", "te"),
        ),
        lookalikes="ton:son/le/un ta:sa/la/une",
        verbs_tell=True,
    ),
    "ro": AddressWords(
        "dumneavoastră:tu/tine/tău/ta/tale/tăi dvs:tu/tine/tău/ta/tale/tăi vă:te/îți v:te/ți",
        "sunteți:ești aveți:ai puteți:poți doriți:dorești vreți:vrei veți:vei ați:ai știți:știi "
        "faceți:faci/fă alegeți:alegi/alege introduceți:introduci/introdu -izați:izezi/izează "
        "-ctați:ctezi/ctează -lvați:lvezi/lvează -ificați:ifici/ifică -ugați:ugi/ugă -geți:gi/ge",
        verbs_tell=True,
        openers="și",
        cases=(
            (r"(pentru|cu|la|de|pe|despre) (dumneavoastră|dvs) .*", "tine"),
            (r"\w+ (dumneavoastră|dvs) .*", "tău/ta/tale/tăi"),
            (r".* vă (rog|rugăm)", "te"),
        ),
    ),
    "es": AddressWords("usted:tú/ti su?:tu sus?:tus suyo?:tuyo suya?:tuya le?:te"),
    "it": AddressWords("Lei?:tu/te Suo?:tuo Sua?:tua Suoi?:tuoi Sue?:tue"),
    "pt": AddressWords("você:tu/ti seu?:teu sua?:tua seus?:teus suas?:tuas lhe?:te"),
    "ca": AddressWords("vostè:tu seu?:teu seva?:teva seus?:teus seves?:teves"),
    "nl": AddressWords("u:je/jij/jou uw:jouw/je uzelf:jezelf"),
    "ru": AddressWords(
        "вы:ты вас:тебя вам:тебе вами:тобой ваш:твой ваша:твоя ваше:твоё ваши:твои вашего:твоего "
        "вашей:твоей вашу:твою ваших:твоих вашим:твоим вашем:твоём"
    ),
    "uk": AddressWords("ви:ти вас:тебе вам:тобі вами:тобою ваш:твій ваша:твоя ваше:твоє ваші:твої"),
    "pl": AddressWords("Pan?:ty Pani?:ty Pana?:ciebie/cię/twój/twoja/twoje Panu?:ci/tobie"),
    "cs": AddressWords("vy:ty vás:tě/tebe vám:ti/tobě vámi:tebou váš:tvůj vaše:tvoje"),
    "tr": AddressWords("siz:sen sizi:seni size:sana sizin:senin sizden:senden sizinle:seninle"),
    "el": AddressWords("εσείς:εσύ σας:σου/σε εσάς:εσένα"),
    "zh": AddressWords("您:你"),
}
