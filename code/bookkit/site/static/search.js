// Read a query as site/search.py read the pages. This runs after Sphinx's own scripts, and before the search.
(() => {
  const unaccented = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  const [split, Stock] = [splitQuery, Stemmer];
  const pairs = (run) => run.length < 3 ? [run] : [...run].slice(1).map((_, i) => run.slice(i, i + 2));

  splitQuery = (query) => split(query.normalize().replace(/[\u3400-\u9fff]+/g, (run) => ` ${pairs(run).join(" ")} `));
  Stemmer = function () {
    const stock = new Stock();
    this.stemWord = (word) => stock.stemWord(unaccented(word).replaceAll("œ", "oe"));
  };

  // Sphinx writes the title of each result as HTML.
  const find = Search._performSearch;
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  Search._performSearch = (...query) => find(...query).map(([page, title, ...rest]) => [page, escaped(title), ...rest]);

  // The excerpt is the paragraph of prose that has most of the words.
  Search.makeSearchSummary = (html, words) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const formula of page.querySelectorAll(".math")) formula.replaceWith("…");
    const hits = (text) => [...words].filter((word) => unaccented(text).includes(word)).length;
    const texts = [...page.querySelectorAll("article p:not(.feedback)")].map((p) => p.textContent);
    const best = texts.reduce((most, text) => hits(text) > hits(most) ? text : most, texts[0] ?? "");
    return Object.assign(document.createElement("p"), { className: "context", textContent: best });
  };
})();
