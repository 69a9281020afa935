"""What people call secrets: the labels of fields and columns, and the names of files."""

import re
from functools import lru_cache

from daimon.model.secrets import Secret
from daimon.policy.secrets.patterns import pattern

PASSWORD = (
    "pass(?:word|wd|phrase| phrase|code|wort)|kennwort|mot de passe|contraseña|senha|palavra-passe|wachtwoord"
    "|hasło|heslo|lösenord|salasana|jelszó|adgangskode|passord|şifre|parola|kata sandi|mật khẩu|пароль|пароля"
    "|κωδικός πρόσβασης|パスワード|暗証番号|密码|密碼|비밀번호|كلمة المرور|סיסמה|पासवर्ड|รหัสผ่าน"
)
CARD_CODE = (
    "cv[cvn]2?|security code|card (?:verification(?: code| value| number)?|code)|cryptogramme(?: visuel)?"
    "|code de sécurité|(?:karten)?prüf(?:nummer|ziffer)|sicherheitscode|código de segur(?:idad|ança)"
    "|codice di sicurezza|beveiligingscode|код безопасности|セキュリティコード|安全码|安全碼|보안 ?코드"
)
CARD_NUMBER = (
    "(?:card|cc)[ _-]?(?:number|num|no)|(?:credit|debit) card|numéro de (?:la )?carte|(?:kredit)?kartennummer"
    "|número d[eo] (?:la )?(?:tarjeta|cartão)|numero (?:della |di )?carta|kaartnummer|номер карты|カード番号"
    "|卡号|卡號|카드 ?번호"
)
TOKEN = (
    "secret(?:[ _-]?(?:access[ _-]?)?key)?|token|(?:api|access|private|account|signing|encryption)[ _-]?key"
)

_LABELS = {
    Secret.PASSWORDS: rf"{PASSWORD}|\b(?:pwd?|pin|psk|(?:pre-?shared|network security|wi-?fi|wpa2?) key)\b"
    r"|(?:recovery|seed) phrase",
    Secret.CARDS: rf"{CARD_CODE}|{CARD_NUMBER}|\b(?:csc|cid)\b",
    Secret.TOKENS: rf"(?<![a-z])(?:{TOKEN})$",
}
_HEADING = pattern(
    rf"(?:(?:new|current|initial|temp\w*|admin|user|login|db|wi-?fi|card|credit|api|access|client) )?"
    rf"(?:{PASSWORD}|{CARD_CODE}|{CARD_NUMBER}|{TOKEN}|pwd?|pin|csc)s?"
)
# These make a label speak of a secret, rather than name one.
_ABOUT = pattern(
    r"\b(?:hint|length|strength|policy|rules?|expir\w+|age|name|holder|type|search|find|filter|e-?mail"
    r"|user ?name|file|manager|question|label|days|last|ending|library|loyalty|member\w*|id|why|how|reason"
    r"|changed)\b|pin ?code|\bpin (?:to|it|this)\b"
)
_ASIDE = pattern(r"\(.*?\)|[*:]")
_LONGEST_LABEL = 60
_OTHER_NUMBER = pattern(
    r"(?:\b(?:order|invoice|tracking|parcel|shipment|serial|imei|isbn|ean|sku|ticket|booking|ref|reference"
    r"|transaction|commande|facture|bestell\w*|rechnung\w*|pedido|ordine)|(?<![a-z])id)"
    r"(?:[ _.-]?(?:number|no|nr|num|id|n°))?[\s\"':#=.]*$",
    re.IGNORECASE,
)

_FILES = pattern(
    r"\.env(?:\.(?!example|sample|template|dist|defaults?\b)[\w.-]+)?|[\w-]+\.env|\.envrc|\.dev\.vars"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?|ssh_host_\w+_key|[\w.-]+\.(?:ppk|p12|pfx|jks|keystore)"
    r"|(?:priv(?:ate)?[_.-]?)?key\.pem|[\w.-]+[_.-]key\.pem|(?:private|server|client|tls|ssl|master)\.key"
    r"|[._]netrc|\.pgpass|pgpass\.conf|\.my\.cnf|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd|\.vault-token"
    r"|\.s3cfg|\.boto|\.authinfo|\.?secrets?\.(?:ya?ml|json|toml|ini)|\.?credentials\.(?:json|toml|ya?ml|csv)"
    r"|application_default_credentials\.json|client_secret[\w.-]*\.json|service[_-]account[\w.-]*\.json"
    r"|kubeconfig|rclone\.conf|wp-config\.php|[\w.-]+\.tfstate|terraform\.tfvars|logins\.json"
)
# Names that mean a file of secrets only in their own folder.
_IN_FOLDER = {
    "credentials": ".aws",
    "config": ".kube",
    "config.json": ".docker",
    "hosts.yml": "gh",
    "auth.json": ".codex",
    "shadow": "etc",
}
_TITLE_PARTS = pattern(r" [-–—|:] |[()\[\]]")
_VIEWER = pattern(r"^(?:sudo )?(?:n?vim?|view|nano|micro|emacs|hx|less|more|bat|cat|tail|head) +")


@lru_cache(maxsize=2048)
def secret_labelled(label: str) -> Secret | None:
    """What a field or a column with this label holds."""
    if len(label) > _LONGEST_LABEL:
        return None
    plain = " ".join(_ASIDE.sub(" ", label.lower().replace("_", " ")).split())
    if _ABOUT.search(plain):
        return None
    return next((kind for kind, words in _LABELS.items() if re.search(words, plain)), None)


def column_labelled(label: str) -> Secret | None:
    """Stricter than for a field: a cell that only mentions a password heads no column of them."""
    plain = label.lower().replace("_", " ").strip(" :*")
    return secret_labelled(label) if _HEADING.fullmatch(plain) else None


def ends_in_another_number(text: str) -> bool:
    """Whether the next number is said to be an order's or the like. One in ten passes for a card's."""
    return bool(_OTHER_NUMBER.search(text))


def is_secret_file(path: str, around: str = "") -> bool:
    """`around` may name its folder, where the path does not."""
    folder, _, name = path.lower().replace("\\", "/").rpartition("/")
    if home := _IN_FOLDER.get(name):
        return bool(re.search(rf"[/\\]{re.escape(home)}(?![\w.-])", f"/{folder} {around.lower()}"))
    return bool(_FILES.fullmatch(name))


@lru_cache(maxsize=512)
def titles_secret_file(title: str) -> bool:
    """Whether a whole part of a window's title is such a file, as editors and pagers write it."""
    parts = (_VIEWER.sub("", part.strip(" *•●+=")) for part in _TITLE_PARTS.split(title[:500]))
    return any(
        is_secret_file(part, title) for part in parts if " " not in part or part[0] in "/~" or ":\\" in part
    )
