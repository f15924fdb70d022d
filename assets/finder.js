// The player finder. It shows what posts/season/index.qmd computed.

function showFinder({ players: ranked, unranked = [], percentBetter }) {
  const players = [...ranked, ...unranked];
  const finder = document.getElementById("player-finder");
  const inputs = [...finder.querySelectorAll("input")];
  const keys = players.map(({ player }) => searchable(player));
  const signed = (value) => value.toFixed(2).replace("-", "−");

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  // The exact name, or else the best-ranked player whose name holds what was typed.
  function find(typed) {
    const wanted = searchable(typed);
    if (!wanted) return -1;
    const exact = players.findIndex(({ player }) => player === typed.trim());
    return exact >= 0 ? exact : keys.findIndex((key) => key.includes(wanted));
  }

  function card({ player, rank, wins, games, skill, lower_95, upper_95, played }) {
    return [
      element("h3", player),
      element("p", `${rank ? `Ranked ${rank} of ${ranked.length}` : "Not ranked"}. Won ${wins} of ${games}, team games aside.`),
      element("p", rank
        ? `Skill ${signed(skill)}, with a 95% interval of ${signed(lower_95)} to ${signed(upper_95)}.`
        : "Their games have scores but no questions, so their skill is unknown."),
      element("ul", ...played.map(([code, score, result, others]) =>
        element("li", element("strong", code), `: ${result} with ${score}, against ${others}`))),
    ];
  }

  function comparison(a, b) {
    if (a < 0 || b < 0 || a === b) return "";
    if (Math.max(a, b) >= ranked.length) return "Only ranked players can be compared.";
    const percent = percentBetter[a]?.[b];
    if (percent === undefined) return `Only the first ${percentBetter.length} players can be compared.`;
    const chance = { 0: "under 1", 100: "over 99" }[percent] ?? percent;
    return `The chance that ${players[a].player} is better than ${players[b].player} is ${chance}%.`;
  }

  function update() {
    const found = inputs.map((input) => find(input.value));
    finder.querySelectorAll(".finder-card").forEach((place, side) => {
      const missing = inputs[side].value.trim() ? "Nobody of that name has played." : "";
      place.replaceChildren(...(found[side] < 0 ? [missing] : card(players[found[side]])));
    });
    finder.querySelector("output").textContent = comparison(...found);
  }

  finder.querySelector("datalist").append(...players.map(({ player }) => new Option(player, player)));
  finder.addEventListener("input", update);
  update();
}

// The players are fetched on first use, as a script, which also works from a file.
document.getElementById("player-finder").addEventListener("focusin", (event) => {
  document.body.append(Object.assign(document.createElement("script"), { src: event.currentTarget.dataset.players }));
}, { once: true });
