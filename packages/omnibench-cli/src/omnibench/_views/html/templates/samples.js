{
  const PAGE = 10, CONTEXT = 4, SHORT = 40, MOST_COLUMNS = 80;

  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const count = (value) => (value === null ? "–" : value.toLocaleString("en"));
  const fold = (text) => text.normalize("NFKC").toLowerCase();

  // The arrays are the structs of samples.py, field by field.
  const readRow = ([id, tags, words, reference, outputs, readings]) => {
    const row = { id, words, reference, readings, tags: Object.entries(tags).map((pair) => pair.join(": ")) };
    row.outputs = outputs.map(([errors, causes, seconds, latency, text]) => ({ errors, causes, seconds, latency, text }));
    row.causes = row.outputs.flatMap((output) => output.causes);
    const errors = row.outputs.map((output) => output.errors);
    row.spread = Math.max(...errors) - Math.min(...errors);
    return row;
  };

  const searchable = (row) => {
    const aligned = row.readings.flatMap(([places, columns]) =>
      [0, ...places.map((_, at) => at + 1)].map((line) =>
        columns.map((column) => (typeof column === "string" ? column : column[line])).filter(Boolean).join(" ")));
    return fold([row.id, row.reference, ...row.outputs.map((output) => output.text), ...aligned].join("\n"));
  };

  // A long sample shows only what lies near the words sought, or else near its errors.
  const placesShown = (columns, query) => {
    const sought = query.split(" ")[0];
    const where = (test) => columns.flatMap((cells, at) => (test(cells) ? [at] : []));
    const found = sought ? where((cells) => cells.some((word) => fold(word).includes(sought))) : [];
    const near = new Set();
    for (const at of found.length ? found : [...where((cells) => new Set(cells).size > 1), 0]) {
      for (let step = -CONTEXT; step <= CONTEXT && near.size < MOST_COLUMNS; step++) near.add(at + step);
    }
    return near;
  };

  const alignedWords = ([places, packed], numbers, query, whole) => {
    const columns = packed.flatMap((column) =>
      typeof column === "string" ? column.split(" ").map((word) => [word, ...places.map(() => word)]) : [column]);
    const shown = whole || columns.length <= SHORT ? null : placesShown(columns, query);
    const block = make("div", "aligned");
    const rightToLeft = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}\p{sc=Syriac}\p{sc=Nko}]/u;
    block.dir = rightToLeft.test(columns.flat().join("").match(/\p{L}/u) ?? "") ? "rtl" : "ltr";
    const own = (line) => `n${numbers[places[line]] % 8}`;
    if (numbers.length > 1) {
      block.append(make("div", "", make("span", ""), ...places.map((place, line) => make("span", "", make("b", `badge ${own(line)}`, numbers[place])))));
    }
    columns.forEach(([said, ...heard], at) => {
      if (!shown || shown.has(at)) {
        const words = heard.map((word, line) => make("span", word === said ? "right" : `wrong ${own(line)}`, word));
        block.append(make("div", "", make("span", "said", said), ...words));
      } else if (!at || shown.has(at - 1)) {
        block.append(make("div", "", make("span", "right", "…")));
      }
    });
    if (shown && columns.some((_, at) => !shown.has(at))) {
      const all = make("button", "", "Show all the words");
      all.addEventListener("click", () => block.replaceWith(alignedWords([places, packed], numbers, query, true)));
      block.append(all);
    }
    return block;
  };

  const asWritten = (row, numbers, title) => {
    const texts = [[title, row.reference], ...row.outputs.map((output, at) => [make("b", `badge n${numbers[at] % 8}`, numbers[at]), output.text])];
    const lines = texts.filter(([, text]) => text !== null).flatMap(([name, text]) =>
      [make("dt", "", name), Object.assign(make("dd", "", text), { dir: "auto" })]);
    const list = make("dl", "written", ...lines);
    return row.readings.length ? make("details", "", make("summary", "", "As written"), list) : list;
  };

  for (const section of document.querySelectorAll(".samples")) {
    const data = JSON.parse(section.querySelector("script").textContent);
    const { numbers } = data, rows = data.rows.map(readRow);
    const clips = new Map(data.clips.map(([id, ...clip]) => [id, clip]));
    const [search, cause, tag] = section.querySelectorAll("input, select");
    const table = section.querySelector("table"), more = section.querySelector(".more");
    const headings = [...table.tHead.rows[0].cells], inWords = section.dataset.unit === "word";
    let matching = rows, query = "";

    // What a column is sorted by, and what it shows.
    const figure = (row, { key, output }) => {
      const own = row.outputs[output];
      if (key === "latency") return [own.seconds, own.latency];
      if (key === "errors") return [own.errors, inWords ? count(own.errors) : own.errors ? "wrong" : "right"];
      return [row[key], key === "id" ? row.id : count(row[key])];
    };

    const body = (row) => {
      const [name, ...figures] = headings.map((heading) => figure(row, heading.dataset)[1]);
      const labels = [...new Set(row.causes)].map((each) => make("span", "tag warn", each));
      labels.push(...row.tags.map((each) => make("bdi", "tag", each)));
      const head = make("tr", "", make("th", "", make("bdi", "id", name), " ", ...labels.flatMap((each) => [each, " "])));
      figures.forEach((text, at) => {
        head.append(make("td", "figure", text));
        head.lastChild.dataset.title = headings[at + 1].textContent.trim();
      });
      const words = make("td", "", ...row.readings.map((reading) => alignedWords(reading, numbers, query)));
      words.colSpan = headings.length;
      if (clips.has(row.id)) {
        const [src, note] = clips.get(row.id);
        words.append(make("p", "clip note", Object.assign(make("audio", ""), { src, controls: true, preload: "metadata" }), note));
      }
      words.append(asWritten(row, numbers, inWords ? "Reference" : "Answer"));
      return make("tbody", "", head, make("tr", "", words));
    };

    const showMore = () => {
      table.append(...matching.slice(table.tBodies.length, table.tBodies.length + PAGE).map(body));
      more.hidden = table.tBodies.length === matching.length;
    };

    const show = () => {
      query = fold(search.value).trim().replace(/\s+/g, " ");
      matching = rows.filter((row) =>
        (!cause.value || row.causes.includes(cause.value)) &&
        (!tag.value || row.tags.includes(tag.value)) &&
        (!query || (row.searchable ??= searchable(row)).includes(query)));
      section.querySelector("[role=status]").textContent = `${count(matching.length)} of ${count(rows.length)} in this table`;
      for (const old of [...table.tBodies]) old.remove();
      showMore();
    };

    for (const [select, key] of [[cause, "causes"], [tag, "tags"]]) {
      const values = [...new Set(rows.flatMap((row) => row[key]))].sort(byText);
      for (const value of values) select.add(new Option(value, value));
      select.hidden = !values.length;
    }
    for (const control of [search, cause, tag]) control.addEventListener("input", show);
    for (const heading of headings) {
      heading.firstChild.addEventListener("click", () => {
        sortBy(heading, rows, (row) => figure(row, heading.dataset)[0] ?? undefined, heading.dataset.key === "id");
        show();
      });
    }
    more.addEventListener("click", showMore);
    show();
  }
}
