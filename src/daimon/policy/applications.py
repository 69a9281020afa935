"""Applications that the rules know by name."""

from collections.abc import Iterable
from functools import lru_cache

from daimon.model.windows import Window


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.replace("\n", ",").split(",")) - {""}


PASSWORD_MANAGERS = _names("""
    keepassxc, keepassx, keepass, keepass2, keeweb, macpass, strongbox, 1password, 1password 7, onepassword7
    bitwarden, com.bitwarden.desktop, lastpass, dashlane, enpass, nordpass, roboform, keeperpasswordmanager
    proton pass, proton-pass, protonpass, me.proton.pass, buttercup, pwsafe, qtpass, seahorse, kwalletmanager5
    org.gnome.seahorse.application, org.gnome.world.secrets, org.gnome.passwordsafe, kwalletmanager, otpclient
    com.apple.keychainaccess, com.apple.passwords, com.belmoussaoui.authenticator, authy desktop, keysmith
    yubico authenticator, ente auth, io.ente.auth
""")

# A browser names an extension's own window after the extension's id.
_MANAGER_EXTENSIONS = _names("""
    crx_nngceckbapebfimnlniiiahkandclblb, crx_aeblfdkhhhdcdjpifhhbdiojplfjncoa
    crx_hdokiejnpimakedhajhdlcegeplioahd, crx_oboonakemofpalcgghocfoadofidjkkk
    crx_fdjamakpfbbddfjaooikfcpapjohcfmg, crx_ghmbeldphafepmbegfdlkpapadhbakde
""")

_PROMPTS = _names("""
    gcr-prompter, gcr-ssh-askpass, gcr-viewer, pinentry, pinentry-gtk, pinentry-gtk-2, pinentry-gnome3
    pinentry-qt, pinentry-qt5, pinentry-x11, pinentry-fltk, pinentry-mac, ssh-askpass, x11-ssh-askpass
    gnome-ssh-askpass, ksshaskpass, lxqt-openssh-askpass, kwalletd5, kwalletd6, ksecretd, gksu, gksudo, kdesu
    lxqt-sudo, lxpolkit, lxqt-policykit-agent, xfce-polkit, polkit-gnome-authentication-agent-1
    polkit-kde-authentication-agent-1, polkit-mate-authentication-agent-1, hyprpolkitagent
    consent, credentialuibroker, logonui, lockapp, com.apple.securityagent, com.apple.loginwindow
    com.apple.localauthentication.uiagent, coreautha, com.apple.usernotificationcenter
    com.apple.accessibility.universalaccessauthwarn, com.apple.screencaptureui, daimon-watch
""")

PROTECTED_BY_DEFAULT = PASSWORD_MANAGERS | _MANAGER_EXTENSIONS | _PROMPTS

MANAGER_BRANDS = _names("""
    1password, bitwarden, dashlane, enpass, keepassxc, keepassxc-browser, lastpass, nordpass, proton pass
    roboform, vaultwarden, google password manager
""")

FIREFOXES = _names("firefox, firefox-esr, firefox-bin, librewolf, zen")

BROWSERS = FIREFOXES | _names("""
    chromium, chromium-browser, chrome, google-chrome, brave, brave-browser, msedge, microsoft-edge, edgemac
    vivaldi, vivaldi-bin, opera, safari, epiphany
""")

TERMINALS = _names("""
    xterm, uxterm, rxvt, urxvt, st, st-256color, foot, footclient, alacritty, kitty, wezterm, wezterm-gui
    ghostty, gnome-terminal, gnome-terminal-server, kgx, org.gnome.console, ptyxis, konsole, yakuake, guake
    xfce4-terminal, lxterminal, qterminal, mate-terminal, terminator, tilix, tilda, sakura, terminology, hyper
    tabby, warp, warp-stable, rio, cool-retro-term, blackbox, terminal, iterm2, windowsterminal, conhost, cmd
    powershell, powershell_ise, pwsh, openconsole, consolewindowclass, mintty, putty, conemu, conemu64, wsl
    rofi, wofi, dmenu, fuzzel, bemenu, krunner, gmrun, xfrun4, xfce4-appfinder, lxqt-runner, ulauncher, albert
    com.apple.spotlight, com.raycast.macos, com.runningwithcrayons.alfred, powertoys.powerlauncher
""")
"""Run boxes too: in both, Return runs a command."""

CHATS = _names("""
    slack, discord, signal, signal-desktop, element, element-desktop, teams, teams-for-linux, skype, zoom
    telegram, telegram-desktop, telegramdesktop, whatsapp, messenger, mattermost, rocket.chat, zulip, pidgin
    hexchat, gajim, dino, viber, wechat, line, kakaotalk
""")

FILE_MANAGERS = _names("""
    pcmanfm, pcmanfm-qt, nautilus, nemo, caja, thunar, dolphin, krusader, spacefm, doublecmd, explorer, finder
    com.rastersoft.ding
""")


@lru_cache(maxsize=512)
def spellings(*names: str) -> frozenset[str]:
    """Every way in which a person may write these identifiers, paths and executables in a rule."""
    found = set()
    for name in map(str.casefold, names):
        file = name.replace("\\", "/").rstrip("/").rpartition("/")[2]
        stem = file.removesuffix(".exe").removesuffix(".app").removesuffix(".desktop")
        found |= {name, name.replace("\\", "/"), name.replace("/", "\\"), file, stem}
        if stem.count(".") >= 2 and (last := stem.rpartition(".")[2])[:1].isalpha():
            found.add(last)  # org.gnome.Nautilus is also nautilus
    return frozenset(found - {""})


def belongs_to(window: Window, applications: Iterable[str]) -> bool:
    return not spellings(window.bundle, *window.names).isdisjoint(applications)
