// The living rulebook's search and folds. It only shows, hides and highlights what is already in the page.

addEventListener("DOMContentLoaded", () => {
  const [search, found, nothing, unfold, openContents, contents] = "search found nothing unfold open-contents contents"
    .split(" ")
    .map((id) => document.getElementById(id));
  const UNSEARCHED = "svg, footer, .fold .card, .authors, .also, .code, .earlier, .marks, #key, [id^=changes]";
  const MOST_HIGHLIGHTS = 2000;
  const sections = [...document.querySelectorAll("main > section")];
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'");
  let index = null;
  let unfolded = []; // by the search, and so to be folded again
  let best = null;

  function entry(section) {
    const texts = [];
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(UNSEARCHED)) texts.push(walker.currentNode);
    const heading = plain(section.querySelector(".headline")?.textContent ?? "");
    return { section, texts, heading, words: plain(texts.map((text) => text.data).join(" ")) };
  }

  function highlight(matches, words) {
    const ranges = [];
    for (const text of matches.flatMap((match) => match.texts)) {
      const lower = text.data.toLowerCase();
      for (const word of lower.length === text.length && ranges.length < MOST_HIGHLIGHTS ? words : []) {
        for (let at = lower.indexOf(word); at >= 0; at = lower.indexOf(word, at + word.length))
          ranges.push(
            new StaticRange({ startContainer: text, startOffset: at, endContainer: text, endOffset: at + word.length }),
          );
      }
    }
    globalThis.Highlight && CSS.highlights.set("found", new Highlight(...ranges));
  }

  /** Opens a fold only if its passage would not have matched without it. */
  function unfoldFor({ texts }, words) {
    const foldOf = (text) =>
      !text.parentElement.closest("summary") && text.parentElement.closest("details:not([open])");
    for (const word of words) {
      const folds = texts.filter((text) => plain(text.data).includes(word)).map(foldOf);
      if (folds.length && folds.every(Boolean)) {
        folds[0].open = true;
        unfolded.push(folds[0]);
      }
    }
  }

  function narrow() {
    index ??= sections.map(entry);
    const words = plain(search.value)
      .split(/[\s@、]+/)
      .filter(Boolean);
    const has = (text) => words.every((word) => text.includes(word));
    const matches = words.length ? index.filter((each) => has(each.words)) : [];
    const matching = new Set(matches.map((each) => each.section));
    for (const fold of unfolded.splice(0)) fold.open = false;
    let depth = 0; // of the next section that is shown, whose chapters keep their headings
    for (const section of [...sections].reverse()) {
      const isMatch = matching.has(section) || !words.length;
      section.hidden = !isMatch && Number(section.dataset.depth) >= depth;
      section.classList.toggle("context", !isMatch);
      if (!section.hidden) depth = Number(section.dataset.depth);
    }
    for (const match of matches) unfoldFor(match, words);
    highlight(matches, words);
    const numbered = matches.find((each) => plain(each.section.id) === `rule-${words.join(" ")}`);
    best = (numbered ?? matches.find((each) => has(each.heading)) ?? matches[0])?.section;
    document.body.classList.toggle("searching", words.length > 0);
    found.textContent = words.length ? found.dataset.words.replace("{count}", matches.length) : "";
    nothing.hidden = !words.length || matches.length > 0;
    if (numbered) best.scrollIntoView();
    else scrollTo(0, 0);
  }

  function showContents(shown) {
    contents.classList.toggle("shown", shown);
    openContents.ariaExpanded = shown;
  }

  /** Brings the place that an address names out of any fold, and out of a search that hides it. */
  function reveal(hash) {
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!target) return;
    if (search.value) {
      search.value = "";
      narrow();
    }
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    showContents(false);
    target.scrollIntoView();
  }

  search.addEventListener("input", () => {
    showContents(false);
    narrow();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !best) return;
    location.hash = best.id;
    reveal(location.hash);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") showContents(false);
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.select();
  });
  addEventListener("click", (event) => {
    const address = event.target.closest("a")?.getAttribute("href");
    if (address === decodeURIComponent(location.hash)) reveal(location.hash); // which changes no address
  });
  addEventListener("hashchange", () => reveal(location.hash));
  openContents.addEventListener("click", () => showContents(!contents.classList.contains("shown")));
  unfold.addEventListener("click", () => {
    const open = unfold.classList.toggle("pressed");
    for (const fold of document.querySelectorAll(".fold")) fold.open = open;
    unfold.textContent = open ? unfold.dataset.fold : unfold.dataset.unfold;
  });
  search.hidden = unfold.hidden = openContents.hidden = false;
  document.body.classList.add("scripted");
  reveal(location.hash);
});
