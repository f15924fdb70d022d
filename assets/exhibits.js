// Sorting, searching and copying for every exhibit. Pages read fine without it.

const siteRoot = new URL("..", document.currentScript.src).href;

// Long lines of code, and the manual's tables, scroll sideways, which a keyboard can do only where it can focus.
for (const code of document.querySelectorAll("div.sourceCode, table.table")) code.tabIndex = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function sortValue(cell, numeric) {
  const text = cell.textContent.trim();
  if (!numeric) return text === "–" ? null : text;
  const number = text.replace("−", "-").replaceAll(",", "").match(/-?\d*\.?\d+/);
  // "under 1%" comes just below 1%, and "over 99%" just above 99%.
  const nudge = /^(over|>)/i.test(text) - /^(under|<)/i.test(text);
  return number && Number(number[0]) + nudge * 1e-9;
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("gt_right");
  const lowerIsBetter = table.closest(".exhibit-table").dataset.lowerIsBetter?.split(" ") ?? [];
  const bestIsLowest = !numeric || lowerIsBetter.includes(String(heading.cellIndex));
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : bestIsLowest;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";
  const keyed = [...table.tBodies[0].rows].map((row) => [sortValue(row.cells[heading.cellIndex], numeric), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (numeric ? a - b : a.localeCompare(b, "en", { numeric: true })) * (ascending ? 1 : -1);
  });
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

// A cell may hold several names, or a name and its team.
function rowEntry(row) {
  return entryOf(...[...row.cells].flatMap((cell) => cell.textContent.split(/, |[;+()]/)));
}

// One word also finds the words that it starts, as it may be unfinished. "Penn B" means Penn B.
function bestMatches(typed, entries) {
  const found = matches(typed, entries);
  const good = wordsOf(typed).length > 1 ? FIT.words : FIT.starts;
  return found.filter(({ fit }) => fit <= Math.max(good, found[0].fit));
}

function addSearch(table, input) {
  const rows = [...table.tBodies[0].rows];
  const status = element("div", { className: "exhibit-note exhibit-status", role: "status" });
  let entries;
  function search() {
    const typed = input.value.trim();
    if (typed) entries ??= rows.map(rowEntry);
    const kept = new Set(typed ? bestMatches(typed, entries).map(({ index }) => index) : rows.keys());
    rows.forEach((row, index) => (row.hidden = !kept.has(index)));
    const outcome = kept.size ? `${kept.size} of ${counted(rows.length, "row")}.` : `No row matches “${typed}”.`;
    status.textContent = typed && outcome;
  }
  input.after(status);
  input.addEventListener("input", search);
  addEventListener("pageshow", search); // Back refills the box.
}

for (const table of document.querySelectorAll(".exhibit-table.long table")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.append(element("button", { type: "button", onclick: () => sortBy(table, heading) }, ...heading.childNodes));
  }
  addSearch(table, table.closest(".exhibit").querySelector(".exhibit-search"));
}

// Where the browser withholds the clipboard, the text is selected instead.
function copyOnClick(button, snippet) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(snippet.textContent);
      button.textContent = "Copied";
    } catch {
      snippet.hidden = false;
      getSelection().selectAllChildren(snippet);
      button.textContent = "Selected: copy it from here";
    }
    setTimeout(() => (button.textContent = label), 2000);
  });
}

for (const button of document.querySelectorAll(".exhibit-copy")) {
  const snippet = button.previousElementSibling;
  // A site built without an address is wherever the reader found it.
  snippet.textContent = snippet.textContent.replaceAll("https://SITE-ADDRESS/", () => siteRoot);
  copyOnClick(button, snippet);
}
