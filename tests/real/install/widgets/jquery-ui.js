// jQuery UI looks for a global as it loads, and imports would run before this line.
window.$ = window.jQuery = require("jquery");
require("jquery-ui/dist/jquery-ui.js");
require("jquery-ui/dist/themes/base/jquery-ui.css");
