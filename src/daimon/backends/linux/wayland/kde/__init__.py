"""KDE Plasma, whose compositor is KWin."""
