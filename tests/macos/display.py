"""Makes room for the stages: puts the main display in its smallest mode of at least 1440x900."""

import Quartz


def _size(mode):
    return Quartz.CGDisplayModeGetWidth(mode), Quartz.CGDisplayModeGetHeight(mode)


if __name__ == "__main__":
    main = Quartz.CGMainDisplayID()
    roomy = [
        m
        for m in Quartz.CGDisplayCopyAllDisplayModes(main, None)
        if _size(m)[0] >= 1440 and _size(m)[1] >= 900
    ]
    _, change = Quartz.CGBeginDisplayConfiguration(None)
    Quartz.CGConfigureDisplayWithDisplayMode(change, main, min(roomy, key=_size), None)
    raise SystemExit(Quartz.CGCompleteDisplayConfiguration(change, Quartz.kCGConfigureForSession))
