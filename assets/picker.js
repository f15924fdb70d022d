// What the player finder and the line-ups share: boxes for names, kept in the page's address.

const MOST_OTHER_MATCHES = 4;

function percent(whole) {
  return `${{ 0: "under 1", 100: "over 99" }[whole] ?? whole}%`;
}

// This page's address with these names in it. An empty one is taken out.
function addressOf(names, anchor, search = "") {
  const query = new URLSearchParams(search);
  for (const [box, name] of Object.entries(names)) name ? query.set(box, name) : query.delete(box);
  return Object.assign(new URL(location), { search: query, hash: anchor }).href;
}

function shareButton(label, address) {
  const snippet = element("span", { hidden: true }, address);
  const button = element("button", { type: "button" }, label);
  copyOnClick(button, snippet);
  return element("div", { className: "exhibit-tools picker-share" }, button, snippet);
}

// The data is a script, since a page opened from a file may fetch nothing else.
function loadData(src) {
  return new Promise((resolve) => {
    const script = element("script", { src });
    script.onload = script.onerror = () => resolve(script.data);
    document.body.append(script);
  });
}

// `describe(data, chosen)` gives { verdict, details } for the players in the boxes, each as an
// index into `data.names`, or undefined. `refusal(data, player)` says why one cannot be chosen.
function startPicker(widget, anchor, describe, refusal = () => "") {
  const inputs = [...widget.querySelectorAll("input")];
  const verdict = widget.querySelector("output");
  const details = widget.querySelector(".picker-details");
  const hints = inputs.map((input) => element("div", { className: "picker-hint", role: "status", id: `${input.name}-hint` }));
  let data, entries, loading;
  let isEditing = false; // A run of keystrokes is one step for Back.

  const byBox = (names) => Object.fromEntries(inputs.map((input, box) => [input.name, names[box]]));
  const namesIn = (address) => inputs.map((input) => new URL(address).searchParams.get(input.name) ?? "");
  const found = () => inputs.map((input) => (data ? matches(input.value, entries).map(({ index }) => index) : []));
  const fullNames = () => found().map(([best], box) => data?.names[best] ?? inputs[box].value.trim());
  const isBlank = () => inputs.every((input) => !input.value.trim());

  function hint(box, [best, ...others], problem) {
    const typed = inputs[box].value.trim();
    const words = problem || (typed && typed !== data.names[best] ? `Showing ${data.names[best]}.` : "");
    const names = fullNames();
    const links = (typed === data.names[best] ? [] : others.slice(0, MOST_OTHER_MATCHES)).map((other) => {
      const href = addressOf({ ...byBox(names), [inputs[box].name]: data.names[other] }, anchor);
      return element("a", { href }, data.names[other]);
    });
    inputs[box].ariaInvalid = Boolean(problem);
    hints[box].replaceChildren(words, ...(links.length ? [" Or: ", ...links] : []));
  }

  function show() {
    const candidates = found();
    const chosen = candidates.map(([best]) => best);
    const problems = chosen.map((player, box) => {
      const typed = inputs[box].value.trim();
      if (player === undefined) return typed && `No player matches “${typed}”.`;
      if (chosen.indexOf(player) < box) return `${data.names[player]} is picked twice. Choose someone else.`;
      return refusal(data, player);
    });
    candidates.forEach((players, box) => hint(box, players, problems[box]));
    const shown = describe(data, chosen.map((player, box) => (problems[box] ? undefined : player)));
    verdict.textContent = shown.verdict ?? "";
    details.replaceChildren(...(shown.details ?? []));
  }

  async function load() {
    data = await (loading ??= loadData(widget.dataset.source));
    if (data) return void (entries ??= data.names.map((name) => entryOf(name)));
    loading = undefined;
    verdict.textContent = "The players’ data did not load. Check your connection, and try again.";
    details.replaceChildren(element("button", { type: "button", className: "btn btn-primary btn-sm", onclick: update }, "Try again"));
  }

  async function update() {
    if (!data) await load();
    if (data) show();
  }

  function remember() {
    const address = addressOf(byBox(fullNames()), anchor, location.search);
    if (address === location.href) return;
    history[isEditing ? "replaceState" : "pushState"](null, "", address);
    isEditing = true;
  }

  async function fill(names) {
    isEditing = false;
    names.forEach((name, box) => (inputs[box].value = name));
    if (data || !isBlank()) await update();
  }

  inputs.forEach((input, box) => {
    Object.assign(input, { autocomplete: "off", spellcheck: false });
    input.closest("label").after(hints[box]);
    input.setAttribute("aria-describedby", hints[box].id);
    input.addEventListener("focus", () => !data && isBlank() && update());
    input.addEventListener("blur", () => (isEditing = false));
    input.addEventListener("input", async () => {
      await update();
      if (verdict.textContent) verdict.scrollIntoView({ block: "nearest" });
      remember();
    });
    // Enter takes the name on offer and moves on, which at the last box closes a phone's keyboard.
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      fill(fullNames());
      const isAnswered = details.hasChildNodes();
      ((!isAnswered && inputs[box + 1]) || details).focus({ preventScroll: isAnswered });
    });
  });

  async function goTo(names) {
    history.pushState(null, "", addressOf(byBox(names), anchor, location.search));
    await fill(names);
    const { top } = widget.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) widget.scrollIntoView();
    details.focus({ preventScroll: true });
  }

  // A link to other names, from anywhere on the page, needs no reload.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (link?.pathname !== location.pathname || link.host !== location.host || link.hash !== `#${anchor}`) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (link.classList.contains("picker-leaders")) {
      event.preventDefault();
      await update();
      if (data) goTo(data.names.slice(0, inputs.length));
    } else if (link.getAttribute("href").includes("?")) {
      event.preventDefault();
      goTo(namesIn(link.href));
    }
  });

  addEventListener("popstate", () => fill(namesIn(location)));
  fill(namesIn(location));
}
