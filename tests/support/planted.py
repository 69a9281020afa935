"""Made-up secrets. They are put together at run time, so that no scanner takes this file for a leak."""

import base64
import random
import string
from difflib import SequenceMatcher

_LETTERS = string.ascii_letters + string.digits


def noise(length, seed, alphabet=_LETTERS):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def card(prefix, length=16, seed=0):
    body = prefix + noise(length - len(prefix) - 1, seed, string.digits)
    doubled = [int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(body))]
    return body + str(-sum(number - 9 * (number > 9) for number in doubled) % 10)


def grouped(number, gap=" "):
    return gap.join(number[start : start + 4] for start in range(0, len(number), 4))


def armoured(label, size=400, width=64, seed=0):
    body = base64.b64encode(random.Random(seed).randbytes(size)).decode()
    lines = [body[start : start + width] for start in range(0, len(body), width)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----"])


def key(kind="OPENSSH", **options):
    return armoured(f"{kind} PRIVATE KEY", **{"width": 70 if kind == "OPENSSH" else 64} | options)


def token(seed=1):
    return "gh" + "p_" + noise(36, seed)


TOKEN = token()
CARD = card("4539")
CODE = "8" + "64"
PASSWORD = "plum" + "Harbor" + "!73"
KEY = key(size=190)
SECRETS = (TOKEN[4:], CARD, PASSWORD, *KEY.splitlines()[1:-1])


def leaked(text, secrets=SECRETS, least=6):
    """The pieces of secrets that the text holds, whatever its spacing and case."""
    plain = "".join(text.lower().split()).replace("-", "")
    found = []
    for secret in secrets:
        match = SequenceMatcher(None, plain, secret.lower(), autojunk=False).find_longest_match()
        found += [secret[match.b : match.b + match.size]] * (match.size >= least)
    return found
