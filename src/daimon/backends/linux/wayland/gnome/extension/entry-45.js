// The entry for GNOME 45 and later, which load a module. It is installed as extension.js.

import * as Config from 'resource:///org/gnome/shell/misc/config.js';
import * as KeyboardManager from 'resource:///org/gnome/shell/misc/keyboardManager.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as Sources from 'resource:///org/gnome/shell/ui/status/keyboard.js';

import {Service} from './service.js';

export default class {
    enable() {
        this._service = new Service(Config, Main, KeyboardManager, Sources);
    }

    disable() {
        this._service.stop();
        this._service = null;
    }
}
