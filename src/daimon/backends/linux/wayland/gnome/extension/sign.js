// The sign which shows that an assistant is acting. It takes no input, and is no window.

import Clutter from 'gi://Clutter';
import St from 'gi://St';

export function showSign(main, {bounds: [x, y, width, height], text, style}) {
    const child = new St.Label({text, x_align: Clutter.ActorAlign.CENTER, y_align: Clutter.ActorAlign.CENTER});
    const sign = new St.Bin({x, y, width, height, style, child});
    main.layoutManager.uiGroup.add_child(sign);
    return () => sign.destroy();
}
