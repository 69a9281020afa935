// Knows a page's value widgets by the DOM alone: each one's label, a new value for it, and what it holds.
window.widgets = (() => {
  const words = element => element.textContent.replace(/\s+/g, " ").trim();
  const aria = (element, name) => element.getAttribute(`aria-${name}`);
  const tied = (element, name) => (aria(element, name) ?? "").split(" ").map(id => document.getElementById(id));
  const spoken = element => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("[aria-hidden=true], select, textarea").forEach(part => part.remove());
    return words(copy);
  };
  const nameOf = element => {
    const label = tied(element, "labelledby")[0];
    return (label && spoken(label)) || aria(element, "label") || spoken(element.labels?.[0] ?? element);
  };
  const isOn = element => element.checked ?? (aria(element, "checked") ?? aria(element, "pressed")) == "true";
  const optionsOf = list => [...list?.querySelectorAll("[role=option]") ?? []];
  const late = all => all[Math.floor(all.length * 0.8)];
  // These lists are empty until something is typed.
  const TYPED = {"cb1-input": "Nebraska", "ex1-input": "Leek", "cb-textbox-1": "3/9/2027"};

  const KINDS = {
    "[role=checkbox], [role=switch], [type=checkbox], [aria-pressed]": box =>
      [String(!isOn(box)), () => String(isOn(box))],
    "[role=radiogroup]": group => {
      const radios = [...group.querySelectorAll("[role=radio]")];
      return [nameOf(radios.findLast(radio => !isOn(radio))), () => radios.filter(isOn).map(nameOf).join()];
    },
    "[role=slider], [role=spinbutton]": range => {
      const [low, high, now] = ["valuemin", "valuemax", "valuenow"].map(name => +aria(range, name));
      const value = [0.7, 0.3].map(share => Math.round(low + share * (high - low))).find(each => each != now);
      return [String(value), () => String(+aria(range, "valuenow"))];
    },
    "select": select => [words(late(select.options)), () => words(select.selectedOptions[0])],
    "input[role=combobox]": input => [TYPED[input.id], () => input.value],
    "[role=combobox]": box => [words(late(optionsOf(tied(box, "controls")[0]))), () => words(box)],
    "button[aria-haspopup=listbox]": button => [words(late(optionsOf(button.parentNode))), () => words(button)],
    "[role=listbox]": list => {
      const option = late(optionsOf(list));
      return option && [spoken(option), () => aria(option, "selected") == "true" ? spoken(option) : ""];
    },
    "input:is([type=text], [type=search], :not([type])), textarea": field => ["Ada (1815)", () => field.value],
  };

  const all = [...document.querySelectorAll(Object.keys(KINDS))].filter(element =>
    element.checkVisibility({visibilityProperty: true}) && !element.closest("[inert], tr[data-test-id]")
    && !element.matches(":disabled, [readonly], [aria-disabled=true]"));
  const plans = [];
  return {
    count: all.length,
    // Planned only when its turn comes, as an earlier widget may have changed it.
    plan: number => {
      const element = all[number], label = nameOf(element);
      plans[number] = Object.entries(KINDS).find(([kind]) => element.matches(kind))[1](element);
      const namesakes = all.filter(other => nameOf(other) == label).length > 1;
      return plans[number] ? {label, value: plans[number][0], namesakes} : null;
    },
    held: number => plans[number][1](),
    bringIn: number => {
      all[number].scrollIntoView({block: "center", behavior: "instant"});
      const box = all[number].getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    },
  };
})();
