"""Names as each language writes them, made up from the lists and dictionaries."""

from __future__ import annotations

import random
import re
from functools import cache

from corpora import LATIN, OTHER_LATIN
from dictionaries import census, declined, dictionary, faker_names, russian_tags
from transliteration import in_arabic
from wordfreq import top_n_list

FAMILY_FIRST = ("hu", "vi")


@cache
def _tagged(language: str, tag: str) -> list[str]:
    return sorted(word for word, tags in dictionary(language).items() if tag in tags)


@cache
def _inflected(tag: str) -> list[str]:
    return [w.title() for w in top_n_list("ru", 150_000) if russian_tags(w) == {tag}]


@cache
def _arabic_origins() -> list[str]:
    """Rare adjectives with the article. Most family names are such words, and no list has them."""
    rare = top_n_list("ar", 150_000)[30_000:]
    return [word for word in rare if re.fullmatch("ال[ء-ي]{2,5}ي", word)]


@cache
def _whole_names(language: str) -> list[str]:
    """The dictionary's people of three characters, the first of which is a family name."""
    families = set(faker_names(language)[1])
    return [name for name in _tagged(language, "PERSON") if len(name) == 3 and name[0] in families]


def _chinese(chance: random.Random) -> str:
    given, family = faker_names("zh")
    one, other = chance.choices(_whole_names("zh"), k=2)
    first = chance.choice([one[0], one[0], chance.choice(family)])
    return first + chance.choice(
        [chance.choice(given), other[1:], other[1:], one[1] + other[2], other[2]]
    )


def _japanese(chance: random.Random) -> str:
    given, family = faker_names("ja")
    if chance.random() < 0.1:
        foreign = [
            name
            for name in chance.choices(_tagged("ja", "PERSON"), k=30)
            if "ァ" <= name[0] <= "ヶ"
        ]
        return "・".join(foreign[: chance.randint(1, 2)]) or chance.choice(family)
    first = chance.choice(family if chance.random() < 0.3 else _tagged("ja", "FAMILY"))
    second = chance.choice(given if chance.random() < 0.2 else _tagged("ja", "GIVEN"))
    return chance.choice([first, first + second, first + second, f"{first} {second}"])


def _korean(chance: random.Random) -> str:
    given, family = faker_names("ko")
    one, other = chance.choices(_whole_names("ko"), k=2)
    name = chance.choice(
        [
            one,
            one[0] + other[1:],
            chance.choice([one[0], chance.choice(family)]) + chance.choice(given),
        ]
    )
    foreign = [
        name for name in chance.choices(_tagged("ko", "PERSON"), k=20) if name[0] not in family
    ]
    return chance.choice([name] * 7 + [name[1:], " ".join(foreign[: chance.randint(1, 2)]) or name])


def _parts(language: str, chance: random.Random) -> tuple[str, str]:
    if language == "pl" and chance.random() < 0.5:
        given, family = map(chance.choice, faker_names("pl"))
        if given.endswith("a"):
            family = re.sub("(?<=[sc]k)i$", "a", family)
        case = chance.choice([0, 0, 1, 2, None])
        if case is None:
            return given, family
        return declined(given, case), declined(family, case)
    if language == "ru" and chance.random() < 0.5:
        return chance.choice(_inflected("GIVEN")), chance.choice(_inflected("FAMILY"))
    if language == "ar" and chance.random() < 0.3:
        given, family = _parts(chance.choice(["en", "es", "pt", "fr", "it", "de"]), chance)
        return in_arabic(given), in_arabic(family)
    if language == "ar" and chance.random() < 0.3:
        return chance.choice(faker_names("ar")[0]), chance.choice(_arabic_origins())
    if language in LATIN + OTHER_LATIN and chance.random() < 0.35:
        language = chance.choice([*LATIN, *OTHER_LATIN, "en"])
    firsts, lasts = faker_names(language)
    return chance.choice(firsts or census("first:male")), chance.choice(lasts or census("last"))


def invent_family_name(language: str, chance: random.Random) -> str:
    return _parts(language, chance)[1]


def invent_place(language: str, chance: random.Random) -> str | None:
    places = _tagged(language, "PLACE")
    return chance.choice(places) if places else None


def invent(language: str, chance: random.Random) -> str:
    unspaced = {"zh": _chinese, "ja": _japanese, "ko": _korean}
    if language in unspaced:
        return unspaced[language](chance)
    (given, family), (second_given, second_family) = (_parts(language, chance) for _ in range(2))
    usual = f"{family} {given}" if language in FAMILY_FIRST else f"{given} {family}"
    forms = [usual] * 8 + [given, given, family, f"{given} {second_given} {family}"]
    if language in ("es", "pt"):
        forms += [f"{given} {family} {second_family}"] * 4
    if language == "ru":
        father = chance.choice(_inflected("PERSON"))
        forms += [f"{family} {given} {father}", f"{given} {father}", f"{family} {given}"] * 2
        forms.append(f"{family} {given[0]}. {father[0]}.")
    if given[0].isupper():
        forms += [
            f"{given[0]}. {family}",
            f"{family} {given}",
            f"{given} {family.upper()}",
            usual.upper(),
        ]
    return chance.choice(forms)
