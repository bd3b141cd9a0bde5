/**
 * The search worker, used in place of Material's. It reads the same index and messages.
 * Material's treats "re-roll" and "hit points" as two unrelated words each, and cannot match a prefix and a plural at
 * once.
 */
(() => {
  /**
   * @typedef {{location: string, title: string, text: string, tags?: string[], boost?: number}} Entry A page or section.
   * @typedef {{markup: string, words: string[]}} Passage
   * @typedef {{entry: Entry, title: Passage, names: Passage[], lines: Passage[], tags: Passage}} Section
   * @typedef {{inText: number[], inName: number[]}} Postings The entries that have a word, by their place.
   * @typedef {{normalized: string, covers: number[], fits: Map<string, number>}} Term `covers` counts along the query.
   * @typedef {{at: number, length: number, fit: number, term: Term}} Match
   */
  const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
  const SYNONYMS_LEAD = "Also: "; // written by roller/site/theme/search.py
  const SYNONYMS = new RegExp(`<p>${SYNONYMS_LEAD}.*?</p>`, "g");
  // A prefix and its hyphen belong to the word, so "re-roll" is "reroll".
  const ONE_WORD = /(?:(?:re|co|un|non|pre|de|sub|anti|multi|semi|mid)-(?=\p{L}))?[\p{L}\p{M}\p{N}]+/giu;
  const WORD = new RegExp(`&#?\\w+;|(${ONE_WORD.source})`, "giu");
  const STOP_WORDS = /^(an?|the|and|or|how|what|when|where|do|does|i|my|is|are|can|to|of|in|for|s|work|works)$/;
  const MAX_WORDS = 10;
  const MAX_HITS = 60;
  const MAX_SCORED = 120; // sections that are read closely, of those that have the words
  const GAME_NAME_SCORE = 1;
  const OPEN_GAME_FIRST = 1000;
  const MATCH_QUALITY = { exact: 1, related: 0.9, mistyped: 0.8, prefix: 0.4 };
  /** @type {[RegExp, string][]} British to American, and no accents or hyphens. Both sides get it, so a wrong guess is harmless. */
  const SPELLINGS = [
    [/\p{M}|-/gu, ""],
    [/^(\w{1,3})ieing$/, "$1ying"],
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
  /** @type {Section[]} Each is made when it is first a likely hit. */
  const sections = [];
  /** @type {Map<string, Postings>} Filled once the box has the focus, since Python is starting when entries arrive. */
  const vocabulary = new Map();
  /** @type {Map<string, Postings>} The same, under each word as it is written. */
  const asWritten = new Map();
  let indexed = 0;
  /** The folder of the page that the reader is searching from, as in "dread/". theme.js sends that page's address. */
  let openFolder = "";
  new BroadcastChannel("searching-from").onmessage = ({ data }) => {
    const root = new URL("..", location.href).href;
    if (data.startsWith(root)) openFolder = /^[^/#?]+\//.exec(data.slice(root.length))?.[0] ?? "";
    index();
  };

  /**
   * Normalizes a word's case, accents and spelling.
   * @param {string} word
   */
  const normalize = (word) =>
    SPELLINGS.reduce((now, rule) => now.replace(...rule), word.toLowerCase().normalize("NFKD"));

  /**
   * Returns a word and the words that it may be a form of.
   * @param {string} word
   */
  const stems = (word) => [word, ...ENDINGS.map((rule) => word.replace(...rule)).filter((root) => root.length > 2)];

  /**
   * Splits a text into normalized words.
   * @param {string} markup Text with entities and no tags.
   * @returns {Passage}
   */
  const toPassage = (markup) => ({
    markup,
    words: [...markup.matchAll(WORD)].flatMap(([, word]) => (word ? [normalize(word)] : [])),
  });

  /**
   * Splits an index entry into its title, synonyms, lines and tags.
   * @param {Entry} entry
   * @returns {Section}
   */
  function toSection(entry) {
    const plain = (/** @type {string} */ markup) => markup.replace(/<[^>]*>/g, "").trim();
    const texts = entry.text.split(/<\/?(?:p|li|pre)>/).map(plain);
    const synonyms = texts.filter((text) => text.startsWith(SYNONYMS_LEAD));
    const title = toPassage(plain(entry.title));
    const names = synonyms.flatMap((list) => list.slice(SYNONYMS_LEAD.length).split(",")).map(toPassage);
    const lines = texts.filter((text) => text && !synonyms.includes(text)).map(toPassage);
    return { entry, title, names: [title, ...names], lines, tags: toPassage(entry.tags?.join(" ") ?? "") };
  }

  function index() {
    const addWords = (/** @type {string} */ markup, /** @type {keyof Postings} */ list) => {
      for (const word of markup.replace(/<[^>]*>|&#?\w+;/g, " ").match(ONE_WORD) ?? []) {
        let postings = asWritten.get(word);
        if (!postings) {
          postings = vocabulary.get(normalize(word)) ?? { inText: [], inName: [] };
          vocabulary.set(normalize(word), postings);
          asWritten.set(word, postings);
        }
        if (postings[list].at(-1) !== indexed) postings[list].push(indexed);
      }
    };
    for (; indexed < entries.length; indexed++) {
      const { title, text, tags } = entries[indexed];
      addWords(`${text} ${tags ?? ""}`, "inText");
      addWords(`${title} ${text.match(SYNONYMS) ?? ""}`, "inName");
    }
  }

  /** Scores how well a word matches a term: exactly, as another form of it, or as a prefix. */
  function matchQuality(/** @type {Term} */ { normalized, fits }, /** @type {string} */ word) {
    let found = fits.get(word);
    if (found === undefined) {
      if (word[0] !== normalized[0] || (word[1] !== normalized[1] && normalized[1])) return 0;
      const related = stems(normalized).some((root) => stems(word).includes(root));
      const prefix =
        word.startsWith(normalized) || (normalized.length > 4 && word.startsWith(normalized.replace(/s$/, "")));
      if (word === normalized) found = MATCH_QUALITY.exact;
      else if (related) found = MATCH_QUALITY.related;
      else found = prefix ? MATCH_QUALITY.prefix : 0;
      fits.set(word, found);
    }
    return found;
  }

  /** Whether two words differ by one added, missing, wrong or swapped letter. */
  function isOneTypoApart(/** @type {string} */ a, /** @type {string} */ b) {
    if (Math.abs(a.length - b.length) > 1) return false;
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    const [restOfA, restOfB] = [a.slice(at + 1), b.slice(at + 1)];
    const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
    return restOfA === restOfB || restOfA === b.slice(at) || restOfB === a.slice(at) || isSwap;
  }

  /**
   * Finds the indexed words that match a term, alone or as the first half of a compound. Failing that, it tries typos.
   * @param {Term} term
   * @param {string} typed Empty for a pair of words.
   * @returns {[Postings, number][]}
   */
  function wordsFor(term, typed) {
    const { normalized, fits } = term;
    /** @type {[Postings, number][]} */
    const found = [];
    for (const [word, postings] of vocabulary) {
      const rest = word.length > 1 && normalized.startsWith(word) ? normalized.slice(word.length) : "";
      const strength =
        matchQuality(term, word) || (rest && stems(rest).some((root) => vocabulary.has(root)) ? 0.01 : 0);
      if (strength) found.push([postings, strength]);
    }
    if (typed.length < 4 || /\d/.test(typed) || found.some(([, strength]) => strength >= MATCH_QUALITY.prefix))
      return found;
    const forms = [...stems(normalized), ...stems(typed)].filter((form) => form.length > 3);
    for (const [written, postings] of asWritten) {
      const word = written.toLowerCase();
      if (forms.some((form) => isOneTypoApart(form, word) || isOneTypoApart(form, word.replace(/s$/, "")))) {
        fits.set(normalize(word), MATCH_QUALITY.mistyped);
        found.push([postings, MATCH_QUALITY.mistyped]);
      }
    }
    return found;
  }

  /**
   * Picks the sections to score in full, using only the index.
   * @param {Term[]} terms
   * @param {string[]} typed
   */
  function likelySections(terms, typed) {
    const covered = new Uint16Array(entries.length);
    const scores = new Float32Array(entries.length);
    for (const term of terms) {
      const bits = term.covers.reduce((sum, at) => sum | (1 << at), 0);
      const best = new Float32Array(entries.length);
      const own = typed[term.covers[0]];
      for (const [{ inText, inName }, strength] of wordsFor(term, normalize(own) === term.normalized ? own : "")) {
        for (const at of inText) best[at] = Math.max(best[at], strength);
        for (const at of inName) best[at] = Math.max(best[at], strength * (4 + 40 / (4 + entries[at].title.length)));
      }
      for (const [at, strength] of best.entries()) {
        if (strength) covered[at] |= bits;
        scores[at] += strength;
      }
    }
    const likely = [...scores.keys()].filter((at) => scores[at]);
    for (const at of likely) {
      const words = covered[at].toString(2).replaceAll("0", "").length;
      scores[at] = 1000 * words + scores[at] * (Number(entries[at].boost) || 1);
    }
    likely.sort((a, b) => scores[b] - scores[a]);
    const open = likely.filter((at) => isInOpenGame(entries[at])).slice(0, MAX_SCORED / 3);
    return [...new Set([...likely.slice(0, MAX_SCORED), ...open])].sort((a, b) => a - b);
  }

  /**
   * Whether an entry is in the game that the reader is searching from. Only a game's pages have tags.
   * @param {Entry} entry
   */
  const isInOpenGame = (entry) => Boolean(openFolder && entry.tags && entry.location.startsWith(openFolder));

  /**
   * Finds the terms in a passage.
   * A term also matches two words run together.
   * @param {Passage} passage
   * @param {Term[]} terms
   * @returns {Match[]}
   */
  function matches({ words }, terms) {
    const found = [];
    for (const term of terms) {
      for (const [at, word] of words.entries()) {
        const alone = matchQuality(term, word);
        const paired =
          !alone && words[at + 1] && term.normalized.startsWith(word) ? matchQuality(term, word + words[at + 1]) : 0;
        if (alone || paired) found.push({ at, length: paired ? 2 : 1, fit: alone || paired, term });
      }
    }
    return found;
  }

  /**
   * Returns the positions of the matched words.
   * @param {Match[]} found
   */
  const matchedPositions = (found) => new Set(found.flatMap(({ at, length }) => [at, at + length - 1]));

  /**
   * Wraps the matched words in <mark>.
   * @param {Passage} text
   * @param {Term[]} terms
   */
  function highlighted(text, terms) {
    const wanted = matchedPositions(matches(text, terms));
    let at = 0;
    return text.markup.replace(WORD, (all, word) => (word && wanted.has(at++) ? `<mark>${all}</mark>` : all));
  }

  /** Scores each typed word for a section. A fully matched heading or synonym, or a phrase, scores most. */
  function scores(/** @type {Section} */ { names, lines, tags }, /** @type {Term[]} */ terms) {
    /** @type {Map<number, number>} */
    const best = new Map();
    const credit = (/** @type {Match[]} */ found, /** @type {number} */ weight) => {
      for (const { term, fit } of found) {
        const strength = weight * fit * term.covers.length ** 2;
        for (const place of term.covers) best.set(place, Math.max(best.get(place) ?? 0, strength));
      }
    };
    /** @type {Match[][]} */
    const strongMatches = [];
    for (const name of names) {
      const found = matches(name, terms);
      credit(found, 1 + 9 * (matchedPositions(found).size / name.words.length) ** 2);
      strongMatches.push(found);
    }
    const inText = lines.flatMap((line) => matches(line, terms));
    credit(inText, 1 + Math.log10(inText.length));
    // Beside other words, a game's name says where to look, and favours none of its pages.
    const ofGame = new Set(matches(tags, terms).flatMap(({ term }) => term.covers));
    const narrowed = [...best.keys()].some((place) => !ofGame.has(place));
    for (const place of ofGame) best.set(place, narrowed ? GAME_NAME_SCORE : (best.get(place) ?? GAME_NAME_SCORE));
    // It answers the question if one name has every word, or its text has the very word or phrase.
    strongMatches.push(...inText.filter((match) => match.fit > MATCH_QUALITY.prefix).map((match) => [match]));
    const answers = strongMatches.some((found) => new Set(found.flatMap(({ term }) => term.covers)).size === best.size);
    return { found: best, answers: answers && !ofGame.size };
  }

  /**
   * Makes a term of each word, and of each adjacent pair joined. Stop words count only in a pair.
   * @param {string[]} words
   */
  function termsOf(words) {
    const isSignificant = (/** @type {number} */ at) =>
      !STOP_WORDS.test(words[at]) || words.every((word) => STOP_WORDS.test(word));
    return words
      .flatMap((_, at) => (at ? [[at], [at - 1, at]] : [[at]]))
      .map((run) => ({
        normalized: normalize(run.map((at) => words[at]).join("")),
        covers: run.filter(isSignificant),
        fits: new Map(),
      }))
      .filter((term) => term.covers.length);
  }

  /**
   * Returns the two lines that match best. If a synonym matches better than any, it says so above the opening.
   * @param {Section} section
   * @param {Term[]} terms
   */
  function excerpt({ title, names, lines }, terms) {
    const strength = (/** @type {Passage} */ line) =>
      terms.reduce((sum, term) => sum + Math.max(0, ...matches(line, [term]).map((match) => match.fit)), 0);
    const best = lines.filter(strength).sort((a, b) => strength(b) - strength(a));
    const shown = (best.length ? best : lines).slice(0, 2).map((line) => highlighted(line, terms));
    const [name] = names.filter(strength).sort((a, b) => strength(b) - strength(a));
    if (name && name !== title && !(best.length && strength(best[0]) >= strength(name))) {
      shown.unshift(`<em>Also found as ${highlighted(name, terms).trim()}</em>`);
    }
    return shown.map((line) => `<p>${line}</p>`).join("");
  }

  /**
   * Returns the sections that have the most of the typed words, best first and grouped by page.
   * @param {string} query
   */
  function search(query) {
    const words = toPassage(query).words.slice(0, MAX_WORDS);
    if (!words.length) return []; // Material asks once as the page loads
    index();
    const terms = termsOf(words);
    const typed = [...query.toLowerCase().matchAll(WORD)].flatMap(([, word]) => word ?? []);
    const scored = likelySections(terms, typed).map((at) => {
      const each = sections[at] ?? toSection(entries[at]);
      sections[at] = each;
      const { found, answers } = scores(each, terms);
      const score = [...found.values()].reduce((a, b) => a + b, 0) * (Number(each.entry.boost) || 1);
      return { each, found, score: score * (answers && isInOpenGame(each.entry) ? OPEN_GAME_FIRST : 1) };
    });
    const most = scored.reduce((size, { found }) => Math.max(size, found.size), 1);
    const hits = scored.filter(({ found }) => found.size === most).sort((a, b) => b.score - a.score);
    /** @type {Map<string, (Entry & {score: number, terms: Record<string, boolean>})[]>} */
    const pages = new Map();
    for (const { each, found, score } of hits.slice(0, MAX_HITS)) {
      const page = each.entry.location.split("#")[0];
      const shown = { title: highlighted(each.title, terms), text: excerpt(each, terms) };
      const present = Object.fromEntries(words.map((word, at) => [word, found.has(at) || STOP_WORDS.test(word)]));
      pages.set(page, [...(pages.get(page) ?? []), { ...each.entry, ...shown, score, terms: present }]);
    }
    // Material heads each group with its page, whether or not that matched.
    for (const entry of entries) {
      const group = pages.get(entry.location);
      if (group?.every((hit) => hit.location !== entry.location)) group.push({ ...entry, score: 0, terms: {} });
    }
    return [...pages.values()];
  }

  addEventListener("message", ({ data: { type, data } }) => {
    if (type === SETUP) {
      entries = data.docs;
      if (openFolder) index();
      postMessage({ type: READY });
    } else if (type === QUERY) postMessage({ type: RESULT, data: { items: search(data) } });
  });
})();
