"""Access tokens, by the prefixes that their issuers give them so that they can be recognised."""

import re
from collections.abc import Iterator

from daimon.model.secrets import Secret, Span
from daimon.policy.secrets.patterns import pattern

# By issuer. Lengths change from year to year, so a prefix needs only a long tail that is no plain words.
_PREFIXES = {
    "1Password": r"ops_(?=eyJ)|A3-(?=[A-Z0-9]{6}-)",
    "Adobe": r"p8e-",
    "Alibaba": r"LTAI",
    "Anthropic, OpenAI and others": r"sk-",
    "Artifactory": r"AKCp",
    "Atlassian": r"ATATT|ATCTT|ATBB",
    "AWS": r"(?:AKIA|ASIA|ABIA|ACCA)(?=[A-Z0-9]{16}\b)|ABSK|bedrock-api-key-",
    "Brevo": r"xkeysib-",
    "Databricks": r"dapi(?=[0-9a-f]{32})",
    "DigitalOcean": r"do[opr]_v1_",
    "Docker": r"dckr_(?:pat|oat)_",
    "Doppler": r"dp\.(?:pt|st|ct|sa)\.",
    "Dynatrace": r"dt0c01\.",
    "Figma": r"figd_",
    "Fly": r"fo1_|fm[12][ar]?_",
    "GitHub": r"gh[pousr]_|github_pat_",
    "GitLab": r"gl(?:pat|cbt|dt|ffct|ft|imt|agent|oas|ptt|rt|soat)-|GR1348941",
    "Google": r"AIza|GOCSPX-|ya29\.|1//0",
    "Grafana": r"glc_|glsa_",
    "Groq": r"gsk_",
    "HashiCorp": r"hv[sbr]\.|\w{14}\.atlasv1\.",
    "Heroku": r"HRKU-",
    "Hugging Face": r"hf_|api_org_",
    "JSON Web Token": r"eyJ(?=[\w-]{8,}\.[\w-]*[.\w])",
    "Linear": r"lin_(?:api|oauth)_",
    "Mailgun": r"key-(?=[0-9a-f]{32}\b)",
    "Meta": r"EAA(?=[A-Za-z0-9]{60})",
    "Netlify": r"nfp_",
    "Notion": r"ntn_|secret_(?=[A-Za-z0-9]{43}\b)",
    "npm": r"npm_",
    "OpenShift": r"sha256~",
    "Perplexity": r"pplx-",
    "PlanetScale": r"pscale_(?:tkn|oauth|pw)_",
    "Postman": r"PMAK-",
    "Pulumi": r"pul-",
    "PyPI": r"pypi-(?=Ag)",
    "Replicate": r"r8_(?=[A-Za-z0-9]{37}\b)",
    "RubyGems": r"rubygems_",
    "SendGrid": r"SG\.",
    "Sentry": r"sntry[su]_",
    "Shopify": r"shp(?:at|ca|pa|ss)_",
    "Slack": r"xox[abeoprs][-.]|xapp-",
    "Sourcegraph": r"sgp_",
    "Square": r"sq0(?:atp|csp)-",
    "Stripe": r"[sr]k_(?:live|test|prod)_|whsec_",
    "Supabase": r"sbp_|sb_secret_",
    "Tailscale": r"tskey-",
    "Telegram": r"\d{8,10}:(?=AA[\w-]{33})",
    "Twilio": r"SK(?=[0-9a-f]{32}\b)",
    "xAI": r"xai-",
}
_START = "|".join(_PREFIXES.values())
_TAIL = r"[\w+/=~-]+(?:\.[\w+/=~-]+)*"
_SHORTEST = 16
_LONG_WORD = pattern(rf"[\w+/=~.:-]{{{_SHORTEST + 3},}}", re.ASCII)
_TOKEN = pattern(rf"(?:(?<![A-Za-z0-9])|(?<=\\n))(?:{_START})(?=({_TAIL}))", re.ASCII)
_BEGUN = pattern(rf"(?<![A-Za-z0-9])(?:{_START}|eyJ|A[KS]IA){_TAIL}\.?$", re.ASCII)
_WEBHOOK = pattern(r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]{30,})", re.ASCII)
_AZURE = pattern(r"(?<![\w~.-])([\w~.]{3}\dQ~[\w~.-]{31,34})(?![\w~.-])", re.ASCII)
_PIECE = pattern(r"[A-Za-z0-9]{10,}")
_WORDS = pattern(r"(?:[A-Z]?[a-z]{2,14}){1,8}\d{0,4}|[A-Z]{1,15}")


def find(text: str) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(text):
        done = word.start()
        while found := _TOKEN.search(text, done, word.end()):
            if len(found[1]) >= _SHORTEST and _is_generated(found[1]):
                yield Span(found.start(), found.end(1), Secret.TOKENS)
            done = found.end(1)
        for shape in (_WEBHOOK, _AZURE):
            if found := shape.search(text, word.start(), word.end()):
                yield Span(*found.span(1), Secret.TOKENS)


def begun(text: str) -> Iterator[Span]:
    if found := _BEGUN.search(text, max(len(text) - 200, 0)):
        yield Span(*found.span(), Secret.TOKENS)


def _is_generated(tail: str) -> bool:
    """Not the rest of a name, such as hf_hub_download_to_folder."""
    grouped = tail.count("-") >= 4 and tail.upper() == tail
    return grouped or any(len(piece) > 28 or not _WORDS.fullmatch(piece) for piece in _PIECE.findall(tail))
