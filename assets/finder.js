// Players' cards and their comparison. It shows what posts/season/_players.qmd computed.

const FINDER_ANCHOR = "find-a-player";
const GAMES_IN_VIEW = 5;

function ordinal(number) {
  const suffix = { one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];
  return `${number.toLocaleString("en")}${suffix ?? "th"}`;
}

function sideOf(game, player) {
  return game.sides.findIndex((side) => side.includes(player));
}

function gamesOf({ games }, ...players) {
  return games.filter((game) => players.every((player) => sideOf(game, player) >= 0));
}

function result(game, player) {
  const top = Math.max(...game.scores);
  if (game.scores[sideOf(game, player)] < top) return "Lost";
  return game.scores.filter((score) => score === top).length > 1 ? "Joint win" : "Won";
}

function joined(parts, separator) {
  return parts.flatMap((part) => [separator, part]).slice(1);
}

// A game's scoreboard, highest first. Everyone but `players` is a link to their own card.
function gameItem({ names }, game, players) {
  const named = (player) => players.includes(player)
    ? element("strong", {}, names[player])
    : element("a", { href: addressOf({ player: names[player] }, FINDER_ANCHOR) }, names[player]);
  const order = [...game.sides.keys()].sort((a, b) => game.scores[b] - game.scores[a]);
  const sides = order.map((side) =>
    element("span", {}, ...joined(game.sides[side].map(named), " + "), ` ${game.scores[side]}`, side === order.at(-1) ? "" : ","));
  const outcome = players.length === 1 ? result(game, players[0]) : "";
  const badge = element("span", { className: `game-result ${outcome === "Lost" ? "" : "won"}` }, outcome);
  const title = element("div", { className: "game-title" }, ...(outcome ? [badge, " "] : []), game.code, game.title && `: ${game.title}`);
  return element("li", {}, title, element("div", { className: "game-scores" }, ...joined(sides, " ")));
}

function gameList(data, players) {
  const items = gamesOf(data, ...players).reverse().map((game) => gameItem(data, game, players));
  const earlier = items.length > GAMES_IN_VIEW + 1 ? items.splice(GAMES_IN_VIEW) : [];
  const list = (some) => element("ul", { className: "games" }, ...some);
  const folded = element("details", {}, element("summary", {}, counted(earlier.length, "earlier game")), list(earlier));
  return [list(items), ...(earlier.length ? [folded] : [])];
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// The field grows, so a dot's height is the share of it that the player is ahead of.
function rankChart({ seasons, players }, player) {
  const { ranks } = players[player];
  const dots = seasons.map((season, at) => ({ ...season, rank: ranks[at] })).filter(({ rank }) => rank);
  if (dots.length < 2) return [];
  const [left, right, top, bottom] = [42, 320, 18, 72];
  for (const [at, dot] of dots.entries()) {
    dot.x = left + ((right - left) * (at + 0.5)) / dots.length;
    dot.y = top + ((bottom - top) * (dot.rank - 1)) / (dot.players - 1);
  }
  const row = (label, y, key) => [shape("text", { y, class: "side" }, label), ...dots.map((dot) => shape("text", { x: dot.x, y }, dot[key]))];
  const guide = (label, y) => [shape("text", { y: y + 3, class: "side" }, label), shape("path", { d: `M${left} ${y}H${right}`, class: "guide" })];
  const spoken = dots.map(({ season, rank, players }) => `Season ${season}: ${ordinal(rank)} of ${players}.`).join(" ");
  const chart = shape("svg", { viewBox: `0 0 ${right} 108`, class: "rank-chart", role: "img", "aria-label": spoken },
    ...guide("First", top),
    ...guide("Last", bottom),
    shape("polyline", { points: dots.map(({ x, y }) => `${x},${y}`).join(" ") }),
    ...dots.flatMap(({ x, y, rank }) => [shape("circle", { cx: x, cy: y, r: 3 }), shape("text", { x, y: y - 6, class: "rank" }, rank)]),
    ...row("Out of", 89, "players"),
    ...row("Season", 104, "season"));
  const note = "Among those who had played by each season’s end. The last is today’s.";
  return [element("h4", {}, "Rank, season by season"), chart, element("p", { className: "picker-note" }, note)];
}

function card(data, player) {
  const { rank, wins, games, points } = data.players[player];
  const teamGames = gamesOf(data, player).length - games;
  const record = [
    rank && `Ranked ${ordinal(rank)} of ${data.seasons.at(-1).players.toLocaleString("en")}.`,
    games && `Won ${wins} of ${counted(games, "game")}${teamGames ? ", team games aside" : ""}.`,
    !games && `Played ${counted(teamGames, "team game")}.`,
  ];
  const [expected, low, high] = points.map((value) => value?.toFixed(1));
  const skill = rank
    ? [
      element("p", { className: "card-points" }, element("strong", {}, expected), ` points out of ${data.questions}`),
      element("p", { className: "picker-note" }, `Expected against average opponents (95% interval ${low} to ${high}).`),
    ]
    : [element("p", {}, "Not ranked: their games have scores but no questions, so their skill is unknown.")];
  return element("div", { className: "finder-card" },
    element("h3", {}, data.names[player]),
    ...skill,
    element("p", {}, record.filter(Boolean).join(" ")),
    ...rankChart(data, player),
    element("h4", {}, "Games"),
    ...gameList(data, [player]));
}

function whoIsBetter({ names, players, percentBetter }, a, b) {
  if (!players[a].rank || !players[b].rank) return "Only ranked players’ skills can be compared.";
  if (Math.max(a, b) >= percentBetter.length) return `Only the first ${counted(percentBetter.length, "player")} can be compared for skill.`;
  const chance = a > b ? percentBetter[a][b] : 100 - percentBetter[b][a];
  return `The chance that ${names[a]} is better than ${names[b]} is ${percent(chance)}.`;
}

function meetings(data, a, b) {
  const met = gamesOf(data, a, b);
  if (!met.length) return [element("p", {}, "They have never met.")];
  const times = (count) => ({ 1: "once", 2: "twice" })[count] ?? `${count} times`;
  const outcome = (game) => {
    if (sideOf(game, a) === sideOf(game, b)) return "they were team mates";
    const lead = game.scores[sideOf(game, a)] - game.scores[sideOf(game, b)];
    return lead ? `${data.names[lead > 0 ? a : b]} finished ahead` : "they finished level";
  };
  const tally = new Map();
  for (const words of met.map(outcome)) tally.set(words, (tally.get(words) ?? 0) + 1);
  const parts = [...tally].sort((x, y) => y[1] - x[1]).map(([words, count]) => (met.length === 1 ? words : `${words} ${count === met.length ? "each time" : times(count)}`));
  const summary = `They have met ${times(met.length)}: ${new Intl.ListFormat("en-GB").format(parts)}.`;
  return [element("p", {}, summary), ...gameList(data, [a, b])];
}

function describePlayers(data, chosen) {
  const players = chosen.filter((player) => player !== undefined);
  if (!players.length) return {};
  const [a, b] = players;
  const address = addressOf({ player: data.names[a], with: data.names[b] }, FINDER_ANCHOR);
  const cards = element("div", { className: "finder-cards" }, ...players.map((player) => card(data, player)));
  if (b === undefined) return { details: [cards, shareButton("Copy a link to this card", address)] };
  return {
    verdict: whoIsBetter(data, a, b),
    details: [element("div", { className: "finder-meetings" }, ...meetings(data, a, b)), cards, shareButton("Copy a link to this comparison", address)],
  };
}

addEventListener("DOMContentLoaded", () => startPicker(document.getElementById("player-finder"), FINDER_ANCHOR, describePlayers));
