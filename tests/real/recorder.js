// Added to each page that a test serves. It tells the test what the page receives, and runs the test's code.
(() => {
  const sender = Math.random();
  let sent = 0;
  // Not synchronous, as Firefox drops keys meanwhile. The server puts the messages back in order.
  const send = (kind, value) => {
    const body = JSON.stringify({sender, place: sent, kind, value});
    sent++;
    // A beacon outlives the page, but is refused past 64 kB.
    navigator.sendBeacon("/_message", body) || fetch("/_message", {method: "POST", body});
  };
  window.report = value => send("report", value ?? null);
  // A page can do without these listeners, for which Chromium takes its plain cells to be clickable.
  const recording = new AbortController();
  Object.defineProperty(window, "unrecorded", {set: () => recording.abort()});
  for (const type of ["click", "dblclick", "contextmenu", "change", "submit"]) {
    addEventListener(type, event => {
      const target = event.composedPath()[0];
      const value = ["checkbox", "radio"].includes(target.type) ? target.checked : target.value;
      send("event", {type, id: target.closest?.("[id]")?.id ?? null, tag: target.localName, value});
    }, {capture: true, signal: recording.signal});
  }
  if (window !== top) return;
  let orders;
  addEventListener("pagehide", () => orders.close());
  addEventListener("pageshow", () => {
    orders = new EventSource("/_orders");
    orders.onmessage = async message => {
      const {number, code} = JSON.parse(message.data);
      try {
        send("answer", {number, value: await (0, eval)(code) ?? null});
      } catch (error) {
        send("answer", {number, error: String(error)});
      }
    };
  });
})();
