// Added to each page that a test serves. It tells the test what the page receives, and runs the test's code.
(() => {
  // Synchronous, so that events arrive in order, and before the page goes away.
  const post = (path, value) => {
    const request = new XMLHttpRequest();
    request.open("POST", path, false);
    request.send(JSON.stringify(value));
  };
  // Firefox drops keys during a synchronous request, so this is for whatever keys may follow at once.
  const send = (path, value) => {
    const body = JSON.stringify(value);
    // A beacon outlives the page, but is refused past 64 kB.
    navigator.sendBeacon(path, body) || fetch(path, {method: "POST", body});
  };
  window.report = value => post("/_report", value ?? null);
  for (const type of ["click", "dblclick", "contextmenu", "change", "submit"]) {
    addEventListener(type, event => {
      if (window.unrecorded) return;
      const target = event.composedPath()[0];
      const value = ["checkbox", "radio"].includes(target.type) ? target.checked : target.value;
      const seen = {type, id: target.closest?.("[id]")?.id ?? null, tag: target.localName, value};
      // These change at each key.
      const byKeys = type === "change" && /^(range|date|time|number)/.test(target.type);
      (byKeys ? send : post)("/_event", seen);
    }, true);
  }
  if (window !== top) return;
  let orders;
  addEventListener("pagehide", () => orders.close());
  addEventListener("pageshow", () => {
    orders = new EventSource("/_orders");
    orders.onmessage = async message => {
      const {number, code} = JSON.parse(message.data);
      try {
        send("/_answer", {number, value: await (0, eval)(code) ?? null});
      } catch (error) {
        send("/_answer", {number, error: String(error)});
      }
    };
  });
})();
