// The one matcher of names, for the player finder, the line-ups and every table.

// How well an entry fits what was typed, from the best down.
const FIT = { name: 0, words: 1, starts: 2, inside: 3, none: 4 };
// Letters that have no accent to take off.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };

function wordsOf(text) {
  const plain = text
    .replace(/['‘’ʼ`´]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/\b([a-z])\.(?=[a-z]\b)/g, "$1"); // T.J. is TJ
  // A name such as "???" has only its punctuation to go by.
  return plain.match(/\d+\.\d+|[\p{L}\p{N}\p{So}]+/gu) ?? plain.match(/\S+/g) ?? [];
}

// Something to be found: a player by their name, or a row by all that it holds.
function entryOf(...texts) {
  const names = texts.map(wordsOf);
  return { texts, names, words: names.flat() };
}

// Whether every typed word can have a word of its own.
function pairOff(typed, words, agree) {
  const free = [...words];
  return [...typed].sort((a, b) => b.length - a.length).every((part) => {
    const at = free.findIndex((word) => agree(word, part));
    return at >= 0 && free.splice(at, 1);
  });
}

function fitOf(typed, { names, words }) {
  const joined = typed.join("");
  const same = (word, part) => word === part;
  const isName = (name) => name.join("") === joined || (name.length === typed.length && pairOff(typed, name, same));
  if (names.some(isName)) return FIT.name;
  if (pairOff(typed, words, same)) return FIT.words;
  if (pairOff(typed, words, (word, part) => word.startsWith(part))) return FIT.starts;
  // Spaced otherwise, as "O Brien" is.
  if (names.some((name) => name.some((_, at) => name.slice(at).join("").startsWith(joined)))) return FIT.starts;
  // One or two Latin letters are inside almost anything. Other scripts may have no spaces at all.
  const isInside = /^[a-z\d.]+$/.test(joined)
    ? pairOff(typed, words, (word, part) => (part.length > 2 ? word.includes(part) : word.startsWith(part)))
    : typed.every((part) => words.some((word) => word.includes(part)));
  return isInside ? FIT.inside : FIT.none;
}

// The entries that fit, as { index, fit }: the best first, and otherwise in their own order.
function matches(text, entries) {
  const fitting = (typed) => entries
    .map((entry, index) => ({ index, fit: fitOf(typed, entry) }))
    .filter(({ fit }) => typed.length && fit < FIT.none);
  // José and Jose may both play.
  const isAsTyped = ({ index }) => entries[index].texts.some((name) => name.toLowerCase() === text.trim().toLowerCase());
  const typed = wordsOf(text);
  const found = fitting(typed).sort((a, b) => a.fit - b.fit || (a.fit === FIT.name && isAsTyped(b) - isAsTyped(a)));
  if (found.length) return found;

  // An initial or middle name that the data lacks is let go, unless the rest could be someone else.
  const withoutInitials = typed.filter((word) => !/^[a-z]$/.test(word));
  for (const fewer of [withoutInitials, typed.length > 2 ? [typed[0], typed.at(-1)] : []]) {
    const close = fitting(fewer).filter(({ fit }) => fit <= FIT.words);
    if (close.length) return close.every(({ fit }) => fit === FIT.name) ? close : [];
  }
  return [];
}
