// The sign which shows that an assistant is acting. It takes no input, and is no window.

import St from 'gi://St';

export function showSign(main, {bounds: [x, y, width, height], text, style}) {
    const sign = new St.Bin({x, y, width, height, style, child: new St.Label({text})});
    main.layoutManager.uiGroup.add_child(sign);
    return () => sign.destroy();
}
