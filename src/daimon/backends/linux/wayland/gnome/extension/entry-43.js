// The entry for GNOME 43 and 44, which load a script. It is installed as extension.js.
/* exported init */

function init(extension) {
    const loading = import(extension.dir.get_child('service.js').get_uri());
    let service = null;
    // Each step waits on the same promise, so they keep their order.
    const later = step => void loading.then(step).catch(logError);
    return {
        enable: () => later(({Service}) => {
            const {misc, ui} = imports;
            service = new Service(misc.config, ui.main, misc.keyboardManager, ui.status.keyboard);
        }),
        disable: () => later(() => service.stop()),
    };
}
