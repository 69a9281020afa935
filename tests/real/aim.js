// Knows a page's controls by the DOM alone, and reports the one that each click lands on.
// Only check boxes and radio buttons get to handle the click, so the page stays as it is.
window.aim = (() => {
  const ROLES = `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
    combobox slider spinbutton textbox searchbox gridcell`.split(/\s+/);
  const CONTROL = `a[href], button, input, select, textarea, summary, ${ROLES.map(role => `[role=${role}]`)}`;
  const MARGIN = 3;  // a control shows if a square of twice this many pixels is free
  const TICKS = "[type=checkbox], [type=radio], [role=checkbox], [role=radio]";
  const controls = [];
  // A page that shows no response is given time to hear from its server.
  const counter = document.body.appendChild(document.createElement("p"));
  counter.style = "position: fixed; right: 0; bottom: 0; margin: 0; pointer-events: none";

  const controlOf = element => {
    const found = element?.closest(`${CONTROL}, label`);
    return found?.localName === "label" ? found.control : found;
  };

  const enrol = root => {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches(CONTROL) && !element.closest(":disabled, [aria-disabled=true], [aria-hidden=true]"))
        controls.push(element);
      if (element.shadowRoot) enrol(element.shadowRoot);
      if (element.contentDocument) listen(element.contentWindow);
    }
  };

  const listen = view => {
    for (let timer = view.setTimeout(() => {}); timer > 0; timer--) view.clearTimeout(timer);
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"])
      view.addEventListener(type, event => {
        const control = controlOf(event.composedPath()[0]);
        if (type === "click") {
          report(controls.indexOf(control));
          counter.textContent++;
        }
        if (control?.matches(TICKS)) return;
        event.preventDefault();
        event.stopImmediatePropagation();
      }, true);
    enrol(view.document);
  };

  const elementAt = (root, x, y) => {
    const element = root.elementFromPoint(x, y);
    if (element?.contentDocument) {
      const corner = cornerOf(element);
      return elementAt(element.contentDocument, x - corner.x, y - corner.y);
    }
    return element?.shadowRoot && element.shadowRoot !== root ? elementAt(element.shadowRoot, x, y) : element;
  };

  const cornerOf = frame => {
    const box = frame?.getBoundingClientRect();
    return box ? {x: box.x + frame.clientLeft, y: box.y + frame.clientTop} : {x: 0, y: 0};
  };

  // In device pixels from the corner of the page, or null if the control does not show.
  const freePoint = number => {
    const control = controls[number], corner = cornerOf(control.ownerDocument.defaultView.frameElement);
    const isFree = (x, y) => [[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]].every(([across, down]) =>
      controlOf(elementAt(document, x + across * MARGIN, y + down * MARGIN)) === control);
    const labels = control.matches(TICKS) && control.labels || [];
    const steps = [0.5, 0.3, 0.7, 0.15, 0.85, 0.04];
    for (const box of [control, ...labels].flatMap(part => [...part.getClientRects()]))
      for (const down of steps)
        for (const across of steps) {
          const x = corner.x + box.x + box.width * across, y = corner.y + box.y + box.height * down;
          if (isFree(x, y)) return [x * devicePixelRatio, y * devicePixelRatio];
        }
    return null;
  };

  listen(window);
  addEventListener("mousemove", event => {
    aim.pointer = [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
  }, true);
  return {
    count: controls.length,
    freePoint,
    isDrawn: number => controls[number].checkVisibility({visibilityProperty: true}),
    describe: number => controls[number].outerHTML.slice(0, 120),
    box: number => {
      const box = controls[number].getBoundingClientRect();
      const corner = cornerOf(controls[number].ownerDocument.defaultView.frameElement);
      return [corner.x + box.x, corner.y + box.y, box.width, box.height].map(size => size * devicePixelRatio);
    },
    bringIn: async number => {
      if (!freePoint(number)) {
        controls[number].scrollIntoView({block: "center", inline: "center", behavior: "instant"});
        await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
      }
      return freePoint(number);
    },
  };
})();
