// Search INDEX, which `blueprint/search.py` writes. Each word of a query must begin a word of an item.
const GROUPS = { entry: "In the book", declaration: "Lean declarations", module: "Modules" };
const SHOWN = 25; // Items of a group, before the reader asks for all.
const EXCERPT = 200; // Characters of an item's text.

// Lower-case words without accents or possessives, each after a space.
function plain(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}|['’]s\b/gu, "").toLowerCase();
  return (bare.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => ` ${word}`).join("");
}

// The same, and then with `spectralGap` as two words.
function searchable(text) {
  const split = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return split === text ? plain(text) : `${plain(text)} |${plain(split)}`;
}

// So that "hitting times" finds "hitting time", and "reversibility" finds "reversible".
const stem = (word) => word.replace(/(?<=\p{L}{4})(ility|(?<=b)le|ies|s)$/u, "");

const items = INDEX.map((item) => ({
  ...item,
  exact: [item.title, ...item.names].map(plain),
  inTitle: searchable(item.title),
  inNames: [item.title, ...item.names].map(searchable).join(" |"),
  anywhere: [item.title, ...item.names, item.note, item.text, item.words ?? ""].map(searchable).join(" |"),
}));

// From the best kind of match to the worst; -1 for none.
function rank(item, phrase, words) {
  const hasAll = (text) => words.every((word) => text.includes(word));
  if (!hasAll(item.anywhere)) return -1;
  return [
    item.exact.includes(phrase),
    item.inTitle.includes(phrase),
    item.inNames.includes(phrase),
    hasAll(item.inTitle),
    item.anywhere.includes(phrase),
    hasAll(item.inNames),
    true,
  ].indexOf(true);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The text from shortly before the query's first word.
function excerpt(text, words) {
  const match = text.toLowerCase().indexOf(words[0].trim());
  const start = match < EXCERPT / 2 ? 0 : text.lastIndexOf(" ", match - EXCERPT / 4) + 1;
  const end = start + EXCERPT;
  return (start ? "… " : "") + text.slice(start, end).replace(/`|\*\*/g, "") + (end < text.length ? " …" : "");
}

function group(kind, matches, words) {
  const row = (item) =>
    element("li", {}, element("a", { href: item.url }, item.title), element("small", {}, item.note),
      element("p", {}, excerpt(item.text, words)));
  const list = element("ol", { className: `of-${kind}` }, ...matches.slice(0, SHOWN).map(row));
  const more = element("button", { hidden: matches.length <= SHOWN }, `Show all ${matches.length}`);
  more.addEventListener("click", () => {
    list.append(...matches.slice(SHOWN).map(row));
    more.remove();
  });
  return [element("h2", {}, GROUPS[kind]), list, more];
}

function search(query) {
  const phrase = plain(query);
  const words = phrase.split(" ").slice(1).map((word) => ` ${stem(word)}`);
  const matches = (words.length ? items : [])
    .map((item) => [rank(item, phrase, words), item])
    .filter(([place]) => place >= 0)
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
  const groups = Object.keys(GROUPS).flatMap((kind) => {
    const ofKind = matches.filter((item) => item.kind === kind);
    return ofKind.length ? group(kind, ofKind, words) : [];
  });
  document.getElementById("found").replaceChildren(...groups);
  document.getElementById("count").textContent = words.length
    ? `${matches.length || "Nothing"} found.`
    : "Type an id, a title, a Lean name, a paper's number, or any words of a statement or a docstring.";
}

const input = document.getElementById("query");
input.value = new URLSearchParams(location.search).get("q") ?? "";
input.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  search(input.value);
});
search(input.value);
