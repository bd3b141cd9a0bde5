/**
 * Answers Material's search box in place of its own worker, which takes "re-roll" and "hit points" for two unrelated
 * words each, and cannot match the start of a word and its plural at once. It reads the same index and messages.
 */
(() => {
  /**
   * @typedef {{location: string, title: string, text: string, tags?: string[], boost?: number}} Entry A page or section.
   * @typedef {{markup: string, words: string[]}} Passage
   * @typedef {{entry: Entry, title: Passage, names: Passage[], lines: Passage[], tags: Passage}} Section
   * @typedef {{spelled: string, covers: number[], fits: Map<string, number>}} Term `covers` counts along the query.
   * @typedef {{at: number, length: number, fit: number, term: Term}} Match
   */
  const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
  const SYNONYMS_LEAD = "Also: "; // written by roller/site/search.py
  const WORD = /&#?\w+;|([\p{L}\p{M}\p{N}]+)/gu;
  const FILLER = /^(an?|the|and|or|how|what|when|where|do|does|i|my|is|are|can|to|of|in|for|s|work|works)$/;
  const MOST_WORDS = 10;
  const MOST_HITS = 60;
  const GAME_WORTH = 1;
  const OPEN_GAME_BOOST = 1.3; // enough to settle a close call, and too little to lift a ruling over a rule
  /** @type {[RegExp, string][]} British to American, and no accents. Both sides get it, so a wrong guess is harmless. */
  const SPELLINGS = [
    [/\p{M}/gu, ""],
    [/(\w{3})our/, "$1or"],
    [/(\w{3}[iy])s(e|ing|ation|an[ct]|able)/, "$1z$2"],
    [/(\w{2}[bt])re(s?)$/, "$1er$2"],
    [/fence/, "fense"],
    [/^grey/, "gray"],
  ];
  /** @type {[RegExp, string][]} Each gives a word that this one may be a form of. */
  const ENDINGS = [
    [/([^s])s$/, "$1"],
    [/(s|x|z|o|ch|sh)es$/, "$1"],
    [/ie[sd]$/, "y"],
    [/ves$/, "f"],
    [/ves$/, "fe"],
    [/(ing|ed)$/, ""],
    [/(ing|ed)$/, "e"],
    [/(.)\1(ing|ed)$/, "$1"],
  ];

  /** @type {Entry[]} */
  let entries = [];
  /** @type {Section[] | undefined} Made for the first search, because the page's Python is starting when they arrive. */
  let sections;
  /** The folder of the page that the reader is searching from, as in "dread/". theme.js sends that page's address. */
  let openFolder = "";
  new BroadcastChannel("searching-from").onmessage = ({ data }) => {
    const root = new URL("..", location.href).href;
    if (data.startsWith(root)) openFolder = /^[^/#?]+\//.exec(data.slice(root.length))?.[0] ?? "";
  };

  /** @param {string} word */
  const spell = (word) => SPELLINGS.reduce((now, rule) => now.replace(...rule), word.toLowerCase().normalize("NFKD"));

  /** @param {string} word */
  const roots = (word) => [word, ...ENDINGS.map((rule) => word.replace(...rule)).filter((root) => root.length > 2)];

  /** @param {string} markup Text with entities and no tags. @returns {Passage} */
  const passage = (markup) => ({
    markup,
    words: [...markup.matchAll(WORD)].flatMap(([, word]) => (word ? [spell(word)] : [])),
  });

  /** @param {Entry} entry @returns {Section} */
  function section(entry) {
    const plain = (/** @type {string} */ markup) => markup.replace(/<[^>]*>/g, "").trim();
    const texts = entry.text.split(/<\/?(?:p|li|pre)>/).map(plain);
    const synonyms = texts.filter((text) => text.startsWith(SYNONYMS_LEAD));
    const title = passage(plain(entry.title));
    const names = synonyms.flatMap((list) => list.slice(SYNONYMS_LEAD.length).split(",")).map(passage);
    const lines = texts.filter((text) => text && !synonyms.includes(text)).map(passage);
    return { entry, title, names: [title, ...names], lines, tags: passage(entry.tags?.join(" ") ?? "") };
  }

  /** From 0 to 1: the very word, another form of it, or a word that it begins. @param {Term} term @param {string} word */
  function fit({ spelled, fits }, word) {
    if (word[0] !== spelled[0]) return 0;
    let found = fits.get(word);
    if (found === undefined) {
      const related = roots(spelled).some((root) => roots(word).includes(root));
      const begun = word.startsWith(spelled) || (spelled.length > 4 && word.startsWith(spelled.replace(/s$/, "")));
      found = word === spelled ? 1 : related ? 0.9 : begun ? 0.4 : 0;
      fits.set(word, found);
    }
    return found;
  }

  /** A term also matches two words run together. @param {Passage} passage @param {Term[]} terms @returns {Match[]} */
  function matches({ words }, terms) {
    const found = [];
    for (const term of terms) {
      for (const [at, word] of words.entries()) {
        const alone = fit(term, word);
        const paired = !alone && words[at + 1] && term.spelled.startsWith(word) ? fit(term, word + words[at + 1]) : 0;
        if (alone || paired) found.push({ at, length: paired ? 2 : 1, fit: alone || paired, term });
      }
    }
    return found;
  }

  /** @param {Match[]} found The places of the words that they take in. */
  const places = (found) => new Set(found.flatMap(({ at, length }) => [at, at + length - 1]));

  /** @param {Passage} text @param {Term[]} terms */
  function highlighted(text, terms) {
    const wanted = places(matches(text, terms));
    let at = 0;
    return text.markup.replace(WORD, (all, word) => (word && wanted.has(at++) ? `<mark>${all}</mark>` : all));
  }

  /** How much each typed word says for a section: most in a heading or synonym that is all matched, or in a phrase. */
  function worths(/** @type {Section} */ { names, lines, tags }, /** @type {Term[]} */ terms) {
    /** @type {Map<number, number>} */
    const best = new Map();
    const credit = (/** @type {Match[]} */ found, /** @type {number} */ weight) => {
      for (const { term, fit } of found) {
        const worth = weight * fit * term.covers.length ** 2;
        for (const place of term.covers) best.set(place, Math.max(best.get(place) ?? 0, worth));
      }
    };
    for (const name of names) {
      const found = matches(name, terms);
      credit(found, 1 + 9 * (places(found).size / name.words.length) ** 2);
    }
    const inText = lines.flatMap((line) => matches(line, terms));
    credit(inText, 1 + Math.log10(inText.length));
    // Beside other words, a game's name says where to look, and favours none of its pages.
    const ofGame = new Set(matches(tags, terms).flatMap(({ term }) => term.covers));
    const narrowed = [...best.keys()].some((place) => !ofGame.has(place));
    for (const place of ofGame) best.set(place, narrowed ? GAME_WORTH : (best.get(place) ?? GAME_WORTH));
    return best;
  }

  /** Each word, and each pair of neighbours as one word. Filler counts only in a pair. @param {string[]} words */
  function termsOf(words) {
    const tells = (/** @type {number} */ at) => !FILLER.test(words[at]) || words.every((word) => FILLER.test(word));
    return words
      .flatMap((_, at) => (at ? [[at], [at - 1, at]] : [[at]]))
      .map((run) => ({
        spelled: spell(run.map((at) => words[at]).join("")),
        covers: run.filter(tells),
        fits: new Map(),
      }))
      .filter((term) => term.covers.length);
  }

  /** The two lines that match best, or else the opening. @param {Passage[]} lines @param {Term[]} terms */
  function excerpt(lines, terms) {
    const worth = (/** @type {Passage} */ line) =>
      terms.reduce((sum, term) => sum + Math.max(0, ...matches(line, [term]).map((match) => match.fit)), 0);
    const best = lines.filter(worth).sort((a, b) => worth(b) - worth(a));
    return (best.length ? best : lines)
      .slice(0, 2)
      .map((line) => `<p>${highlighted(line, terms)}</p>`)
      .join("");
  }

  /** Sections that have the most of the typed words, best first and grouped by page. @param {string} query */
  function search(query) {
    const words = passage(query).words.slice(0, MOST_WORDS);
    if (!words.length) return []; // Material asks once as the page loads
    sections ??= entries.map(section);
    const terms = termsOf(words);
    const scored = sections.map((each) => {
      const found = worths(each, terms);
      const boost =
        (Number(each.entry.boost) || 1) * (each.entry.location.startsWith(openFolder) ? OPEN_GAME_BOOST : 1);
      return { each, found, score: [...found.values()].reduce((a, b) => a + b, 0) * boost };
    });
    const most = scored.reduce((size, { found }) => Math.max(size, found.size), 1);
    const hits = scored.filter(({ found }) => found.size === most).sort((a, b) => b.score - a.score);
    /** @type {Map<string, (Entry & {score: number, terms: Record<string, boolean>})[]>} */
    const pages = new Map();
    for (const { each, found, score } of hits.slice(0, MOST_HITS)) {
      const page = each.entry.location.split("#")[0];
      const shown = { title: highlighted(each.title, terms), text: excerpt(each.lines, terms) };
      const present = Object.fromEntries(words.map((word, at) => [word, found.has(at) || FILLER.test(word)]));
      pages.set(page, [...(pages.get(page) ?? []), { ...each.entry, ...shown, score, terms: present }]);
    }
    // Material heads each group with its page, whether or not that matched.
    for (const { entry } of sections) {
      const group = pages.get(entry.location);
      if (group?.every((hit) => hit.location !== entry.location)) group.push({ ...entry, score: 0, terms: {} });
    }
    return [...pages.values()];
  }

  addEventListener("message", ({ data: { type, data } }) => {
    if (type === SETUP) {
      entries = data.docs;
      postMessage({ type: READY });
    } else if (type === QUERY) postMessage({ type: RESULT, data: { items: search(data) } });
  });
})();
