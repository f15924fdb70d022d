// Any three players' chances. It looks up and averages what posts/season/_lineups.qmd computed.

const LINE_UP_ANCHOR = "pick-a-line-up";
const CLOSE_POINTS = 3;

// Each number comes as one byte: a step from `low` to `high`.
function unpack(text, low, high) {
  return Array.from(atob(text), (byte) => low + ((high - low) * byte.charCodeAt(0)) / 255);
}

// The cells of the table around a point, each with its weight.
function cellsAround(point, axes) {
  return axes.reduce((cells, [low, high, count], axis) => {
    const position = (count - 1) * Math.min((point[axis] - low) / (high - low), 1);
    const below = Math.min(Math.floor(position), count - 2);
    const part = position - below;
    return cells.flatMap(([cell, weight]) => [[cell * count + below, weight * (1 - part)], [cell * count + below + 1, weight * part]]);
  }, [[0, 1]]);
}

function winChances(data, players) {
  const table = (data.table ??= unpack(data.chances, 0, 1));
  const strengths = players.map((player) => unpack(data.strengths[player], ...data.axes[0]));
  const chances = [0, 0, 0];
  for (const draw of strengths[0].keys()) {
    const seats = [0, 1, 2].sort((a, b) => strengths[b][draw] - strengths[a][draw]);
    const [best, middle, worst] = seats.map((seat) => strengths[seat][draw]);
    for (const [cell, weight] of cellsAround([best, best - middle, middle - worst], data.axes)) {
      seats.forEach((seat, place) => (chances[seat] += (weight * table[3 * cell + place]) / strengths[0].length));
    }
  }
  return chances;
}

function describeLineUp(data, chosen) {
  if (chosen.includes(undefined)) return {};
  const names = chosen.map((player) => data.names[player]);
  const rows = winChances(data, chosen)
    .map((chance, seat) => ({ name: names[seat], chance: Math.round(100 * chance) }))
    .sort((a, b) => b.chance - a.chance);
  const close = rows.filter(({ chance }) => rows[0].chance - chance <= CLOSE_POINTS).map(({ name }) => name);
  const bars = rows.map(({ name, chance }) => element("li", { style: `--chance: ${chance}%` },
    element("a", { href: addressOf({ player: name }, FINDER_ANCHOR) }, name), " ", element("strong", {}, percent(chance))));
  const [first, second, third] = names;
  return {
    verdict: close.length > 1 ? `There is little between ${new Intl.ListFormat("en-GB").format(close)}.` : `${close[0]} is the favourite.`,
    details: [
      element("ul", { className: "chances", ariaLabel: "Chance of winning" }, ...bars),
      shareButton("Copy a link to this line-up", addressOf({ first, second, third }, LINE_UP_ANCHOR)),
    ],
  };
}

function lineUpRefusal({ names, strengths }, player) {
  return strengths[player] ? "" : `${names[player]} is not ranked: their games have scores but no questions.`;
}

addEventListener("DOMContentLoaded", () => startPicker(document.getElementById("line-up"), LINE_UP_ANCHOR, describeLineUp, lineUpRefusal));
