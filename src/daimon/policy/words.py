"""What a label or a dialog's text means to the guard, in every listed language at once.

The words are in `wordlists/`, by script; `latin/english.toml` explains each list. A script's lists are read
only when a text is first written in it. A label that no list knows goes to the classifier.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import Any, Literal

from daimon.model.labels import fold
from daimon.policy.wordmatch import Patterns, Words, is_syllable, length, script, split

# Where several apply, the first is reported.
KINDS = (
    "pay", "discard", "overwrite", "delete", "send", "publish", "submit", "sign out", "shut down",
    "uninstall", "reset", "force quit", "cancel a service", "sign", "agree to a deal", "hand over",
    "leave or expel", "irreversible",
)  # fmt: skip

_LONGEST_COMMAND = 8
_LONGEST_NAME = 3
_HEADING_LINES = 3
_LABEL_CHARACTERS = 400
# Lower, everyday labels begin to ask: tests/corpus has the trade.
_LEAST_ODDS = 0.7

_QUOTED = re.compile(
    r'"[^"\n]{0,255}"|„[^"„\n]{0,255}"|«[^«»\n]{0,255}»|»[^«»\n]{0,255}«|「[^「」\n]{0,255}」'
    r"|『[^『』\n]{0,255}』|《[^《》\n]{0,255}》|(?<![a-zа-я])['‘‚`][^'‘‚`\n]{0,255}['’‘](?![a-zа-я])"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_RUN = re.compile(r"[^\s\u3000-\u9fff\uac00-\ud7af]+")
# A file, an address, a path or a shortcut.
_NAME = re.compile(r"\w\.[a-z0-9]{1,7}\W*$|\w@\w|://|^~?/\w|\w\\\w|\w\+.|^(?:ctrl|strg|alt|cmd)-|[⌘⌥⇧⌃]")
_ICON = re.compile(r"[a-z]+(?:[-_][a-z]+)+")
_BREAK = re.compile(r"[,;:/&+|、。·•–—]|\s-\s|[.!]\s")
_SENTENCE_END = re.compile(r"(?<=[?!。])|\.\s")
_FIRST, _LAST = "{beginnings} {verb} *", "* {verb} {endings}"
_VERB_PLACES = {"first": (_FIRST,), "last": (_LAST,), "either": (_FIRST, _LAST), "anywhere": ("* {verb} *",)}


@lru_cache(maxsize=512)
def command_risk(label: str) -> str | None:
    """The kind of irreversible thing that a button, link or menu item with this label commits."""
    if kind := listed_risk(label):
        return kind
    whole = _whole(label)
    if not 0 < length(whole) <= _LONGEST_COMMAND or _ICON.fullmatch(label):
        return None
    if _matches("harmless", whole) or _is_trivial(whole) or "other" in map(script, whole):
        return None
    from daimon.policy import classifier  # it needs NumPy, which listing the tools must not wait for

    return "irreversible" if classifier.odds(label_words(label)) > _LEAST_ODDS else None


def listed_risk(label: str) -> str | None:
    """By the lists alone. The classifier adds to them, and never overrules them."""
    label = label[:_LABEL_CHARACTERS].strip()
    if _ICON.fullmatch(label) and (kind := _first(_meanings("icons", _words(label.replace("_", "-"))))):
        return kind
    text = _label_text(label)
    reply, _, rest = text.partition(",")
    if rest and is_denial(reply):
        text = rest  # "No, delete it" is not "Don't delete it"
    whole = _words(text)
    if not whole:
        return _first({kind for kind, signs in _signs().items() if any(sign in label for sign in signs)})
    if _matches("harmless", whole):
        return None
    clauses = list(_clauses(text))
    # Only the opening of a long label can be a command: the rest describes, or is a headline.
    judged = [whole, *clauses] if length(whole) <= _LONGEST_COMMAND else clauses[:1]
    return _first({kind for clause in judged for kind in _commands(clause)})


def choice_risk(label: str) -> str | None:
    """A check box or an option commands only where it destroys or publishes: "Send me a copy" is a wish."""
    kind = listed_risk(label)
    destroys = kind in ("delete", "discard", "uninstall") or (kind == "overwrite" and _overwrites(label))
    # A lone "Post" or "Share" is a noun.
    return kind if destroys or (kind == "publish" and (count(label) > 1 or len(label) > 6)) else None


def count(label: str) -> float:
    """About how many words it has."""
    return length(label_words(label))


def without_names(text: str) -> str:
    """Folded, and without what it quotes and the files that it names."""
    return _without_names(_QUOTED.sub(" ", fold(text)))


def page_risk(label: str) -> str | None:
    """What it means only in a web page, which has no Quit: there "Salir" signs out."""
    return _first(_meanings("page_commands", _whole(label)))


def is_foreign(label: str) -> bool:
    """In a script of which the lists have too few words to call it harmless. A lone letter is a sign."""
    whole = _whole(label)
    letters = sum(len(word) for word in whole if script(word) == "other")
    return letters > 1 and not (_matches("harmless", whole) or _matches("retreat", whole))


@lru_cache(maxsize=1024)
def meanings(table: Literal["buttons", "fields", "headings", "labels"], label: str) -> frozenset[str]:
    """Its keys in one of the lists' tables. A field's name may say what it is in an aside."""
    if table == "fields":
        return frozenset(_meanings(table, _words(fold(label[:_LABEL_CHARACTERS]))))
    return frozenset(_meanings(table, _whole(label)))


@lru_cache(maxsize=1024)
def stated(text: str) -> frozenset[str]:
    """The keys of `statements` that any of its sentences has."""
    return frozenset(key for words, _ in _sentences(text) for key in _meanings("statements", words))


def is_question(text: str) -> bool:
    return any(marked or _matches("asking", words) for words, marked in _sentences(text))


def runs_code(label: str) -> bool:
    found = meanings("labels", label)
    return "run" in found and "not_run" not in found and length(_whole(label)) <= _LONGEST_COMMAND


def label_words(label: str) -> Words:
    """Without the names that it quotes, its asides and its shortcut."""
    return tuple(split(_label_text(label[:_LABEL_CHARACTERS])))


def question_risk(text: str) -> str | None:
    """The kind of irreversible thing that assent to a dialog commits. Title and text are a line each."""
    return _first(question_risks(text))


def question_risks(text: str) -> set[str]:
    sentences = _sentences(text)
    questions = [words for words, marked in sentences if marked or _matches("asking", words)]
    kinds = {kind for words, _ in sentences for kind in _meanings("warnings", words)}
    if questions:
        # Nothing is trivial here: the application itself thought it worth a question.
        kinds |= {kind for words, _ in sentences for kind in _meanings("questions", words)}
        kinds |= {kind for words in questions for asked in _asked(words) for kind in _commands(asked)}
    else:
        headings = text.strip().split("\n", _HEADING_LINES)[:_HEADING_LINES]
        # A bare "Replace" heads the dialog that replaces text.
        kinds |= {kind for line in headings if (kind := listed_risk(line)) and kind != "overwrite"}
    if questions and all(map(_offers_to_save, questions)):
        # The loss that such a dialog warns of comes from saying no.
        kinds -= {"discard", "irreversible"}
    return kinds


def asks_to_save(text: str) -> bool:
    """Whether a dialog offers to save changes, so that "No" discards them."""
    return any(_offers_to_save(words) for words, _ in _sentences(text))


def is_assent(label: str) -> bool:
    """Yes, OK, Continue: it means whatever the dialog asked."""
    return _is("assent", label)


def is_denial(label: str) -> bool:
    return _is("denial", label)


def is_retreat(label: str) -> bool:
    """It only goes back: Back, Previous, Cancel."""
    return _is("retreat", label)


def is_trash(label: str) -> bool:
    """The place, as the target of a drop."""
    return _is("trash", label)


def is_search(label: str) -> bool:
    """A search, find, filter or address field, where Return commits nothing."""
    return _is("searching", label) or _is("search", label)


def is_message(label: str) -> bool:
    """A chat, comment or reply field, where Return sends."""
    return _is("message", label) and not _is("searching", label)


def is_paste(label: str) -> bool:
    return _is("paste", label)


def is_run_box(title: str) -> bool:
    """A window that runs what is typed into it."""
    return _is("run_box", title)


def is_bare_replace(label: str) -> bool:
    return _is("bare_replace", label)


def is_find_and_replace(title: str) -> bool:
    """A dialog whose "Replace" changes text, which can be undone, and not a file."""
    return _is("replacing_text", title)


def _overwrites(label: str) -> bool:
    """As against "Replace dashes", which an editor's options are full of."""
    return not is_bare_replace(" ".join(label_words(label)[:1])) or _matches("precious", _whole(label))


def _commands(clause: Words) -> set[str]:
    if length(clause) > _LONGEST_COMMAND and not _matches("warnings", clause):
        return set()
    kinds: set[str] = set()
    for words in _without_openers(clause):
        if _matches("harmless", words):
            return set()
        kinds |= _meanings("commands", words)
        if _matches("resets", words) and (_matches("precious", words) or not _matches("passing", words)):
            kinds.add("reset")
    kinds = kinds or _among_names(clause)
    return kinds - {"delete", "overwrite", "reset"} if kinds and _is_trivial(clause) else kinds


def _is_trivial(clause: Words) -> bool:
    return _matches("trivial", clause) and not _matches("precious", clause)


def _among_names(clause: Words) -> set[str]:
    """What "Fossil Revert" or "削除 Acme" commits. No list could hold every tool, product and adjective."""
    if any(map(is_syllable, clause)):
        bare = tuple(filter(is_syllable, clause))
        return _commands(bare) if bare != clause else set()
    for start in range(1, min(len(clause), _LONGEST_NAME + 1)):
        if _is_listed("not_names", clause[start - 1]) or _matches("harmless", clause[start:]):
            break
        # These verbs are nouns and adjectives too: "Acme Pay", "Chiave pubblica".
        if kinds := _meanings("verbs", clause[start:]) - {"pay", "publish"}:
            return kinds
    return set()


def _asked(question: Words) -> Iterator[Words]:
    """The commands that it may put: "leave the group" in "Do you want to leave the group?"."""
    yield question
    for index, word in enumerate(question[:-1], 1):
        if _is_listed("lead_ins", word):
            yield question[index:]


def _without_openers(clause: Words) -> Iterator[Words]:
    yield clause
    while clause and _is_listed("openers", clause[0]):
        clause = clause[1:]
        yield clause


def _clauses(text: str) -> Iterator[Words]:
    for part in _BREAK.split(text):
        clause: list[str] = []
        for word in (*part.split(), ""):
            if word and not _is_listed("conjunctions", word):
                clause.append(word)
            elif words := _words(" ".join(clause)):
                yield words
                clause = []


def _offers_to_save(sentence: Words) -> bool:
    return _matches("saving", sentence) and not _matches("not_saving", sentence)


def _is(name: str, label: str) -> bool:
    return _matches(name, _whole(label))


def _whole(label: str) -> Words:
    return _words(_label_text(label[:_LABEL_CHARACTERS]))


def _label_text(label: str) -> str:
    text = fold(label.strip().partition("\t")[0])
    # Brackets or quotes round the whole label are only decoration.
    bare = _without_names(_ASIDE.sub(" ", _QUOTED.sub(" ", text)))
    return (bare if _words(bare) else _without_names(text)).replace("_", "").replace("~", "")


def _sentences(text: str) -> list[tuple[Words, bool]]:
    """Each sentence, and whether it has a question mark. A line break may be mere wrapping."""
    lines = (_QUOTED.sub(" ", fold(line)) for line in text.splitlines())
    parts = _SENTENCE_END.split(_without_names(" ".join(lines)).replace("_", ""))
    return [(words, part.endswith("?")) for part in parts if (words := _words(part))]


def _without_names(text: str) -> str:
    def keep(run: re.Match[str]) -> str:
        # A name may end its sentence.
        return run[0][len(run[0].rstrip(".?!")) :] if _NAME.search(run[0]) else run[0]

    return _RUN.sub(keep, text)


def _words(folded: str) -> Words:
    if max(folded, default="") >= "\u3000":
        for compound in _vocabulary("compounds", "east_asian"):
            # The mark keeps the compound's place, and is a word of no list.
            folded = folded.replace(compound, " 々 ")
    return tuple(word for word in split(folded) if word not in _fillers(script(word)))


def _matches(name: str, words: Words) -> bool:
    return bool(_meanings(name, words))


def _meanings(name: str, words: Words) -> set[str]:
    return {meaning for each in set(map(script, words)) for meaning in _table(name, each).meanings(words)}


def _is_listed(name: str, word: str) -> bool:
    return word in _vocabulary(name, script(word))


def _first(kinds: set[str]) -> str | None:
    return min(kinds, key=KINDS.index, default=None)


@cache
def _languages(writing: str) -> list[dict[str, Any]]:
    lists = (files(__package__) / "wordlists" / writing).iterdir()
    return [tomllib.loads(file.read_text("utf-8")) for file in lists if file.name.endswith(".toml")]


@cache
def _vocabulary(name: str, writing: str) -> frozenset[str]:
    return frozenset(
        word for language in _languages(writing) for word in fold(language.get(name, "")).split()
    )


@cache
def _signs() -> dict[str, str]:
    return {
        kind: signs for language in _languages("latin") for kind, signs in language.get("signs", {}).items()
    }


@cache
def _fillers(writing: str) -> frozenset[str]:
    # A lone letter is an elided article, a mnemonic, or an icon as OCR reads it.
    return _vocabulary("articles", writing) | frozenset(ascii_lowercase)


@cache
def _table(name: str, writing: str) -> Patterns:
    entries = (entry for language in _languages(writing) for entry in _entries(language, name))
    return Patterns(entries, _fillers(writing))


def _entries(language: dict[str, Any], name: str) -> Iterator[tuple[str, str]]:
    anywhere = name in ("questions", "warnings", "asking", "precious", "not_saving", "fields", "statements")
    listed = language.get(name, [])
    for meaning, patterns in listed.items() if isinstance(listed, dict) else [(name, listed)]:
        for pattern in patterns:
            yield f"* {pattern} *" if anywhere else f"{pattern} *" if name == "verbs" else pattern, meaning
    if name in ("commands", "questions"):
        places = _VERB_PLACES["anywhere" if anywhere else language["verb_place"]]
        around = {side: language.get(side, "") for side in ("beginnings", "endings")}
        for kind, verbs in language["verbs"].items():
            yield from ((place.format(verb=verb, **around), kind) for verb in verbs for place in places)
