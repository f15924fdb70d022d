// Sorting, searching and copying for every exhibit. Pages read fine without it.

const siteRoot = new URL("..", document.currentScript.src).href;

// Long lines of code, and the manual's tables, scroll sideways, which a keyboard can do only where it can focus.
for (const code of document.querySelectorAll("div.sourceCode, table.table")) code.tabIndex = 0;

function sortValue(cell, numeric) {
  const text = cell.textContent.trim();
  if (text === "–") return null;
  return numeric ? parseFloat(text.replace("−", "-").replaceAll(",", "")) : text;
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("gt_right");
  const ascending = heading.ariaSort !== "ascending";
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";
  const keyed = [...table.tBodies[0].rows].map((row) => [sortValue(row.cells[heading.cellIndex], numeric), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (numeric ? a - b : a.localeCompare(b, "en", { numeric: true })) * (ascending ? 1 : -1);
  });
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function searchable(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

for (const table of document.querySelectorAll(".exhibit-table.long table")) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
  table.closest(".exhibit").querySelector(".exhibit-search").addEventListener("input", (event) => {
    const wanted = searchable(event.target.value);
    for (const row of table.tBodies[0].rows) row.hidden = !searchable(row.textContent).includes(wanted);
  });
}

for (const button of document.querySelectorAll(".exhibit-copy")) {
  const snippet = button.previousElementSibling;
  const label = button.textContent;
  // A site built without an address is wherever the reader found it.
  snippet.textContent = snippet.textContent.replaceAll("https://SITE-ADDRESS/", () => siteRoot);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(snippet.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(snippet);
      button.textContent = "Selected: copy it from here";
    }
    setTimeout(() => (button.textContent = label), 2000);
  });
}
