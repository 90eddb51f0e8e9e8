
const VISIBLE_ROWS = 22;
const SPARE_ROWS = 8;
const LANES_SHARE = 0.38;
const DETAILS_HEIGHT = 7 * ROW_HEIGHT;

// Rows and the gaps between them. A gap's size is known for the run, or for one connection.
function linesOf(rows, filter) {
  const lines = [];
  for (const row of filter ? rows.filter(filter.accepts) : rows) {
    const skipped = filter ? row.skippedOnConnection : row.skipped;
    if (skipped && !filter?.isSearch) lines.push({ skipped, on: filter && row.connection });
    lines.push(row);
  }
  return lines;
}

function lanesOf(rows) {
  const used = new Set(rows.filter((row) => row.kind).flatMap((row) => [row.lane, row.peer]));
  return [...used].sort((a, b) => a - b);
}

// The row that begins a request, or without "began", the one that is nearest to a moment.
function rowAt(rows, { time, began, inbound }) {
  const starts = (row) => row.inbound === inbound && row.bytes > 0 && row.sent !== inbound;
  const moment = began ?? time;
  const distance = (row) => Math.min(Math.abs(row.time - moment), Math.abs(row.time + row.duration - moment));
  const candidates = began !== undefined && rows.some(starts) ? rows.filter(starts) : rows;
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}

// Only the rows in sight exist as elements, so scrolling costs the same in any run.
function sequenceDiagram(run) {
  const rows = run.sequence.rows;
  const blamed = new Set(run.findings.flatMap((finding) => finding.connections));
  const head = html("div", { class: "lanes" });
  const painted = html("div");
  const inspector = html("dl", { class: "inspector", style: { height: `${DETAILS_HEIGHT}px` } });
  const body = html("div", { class: "rows" }, painted, inspector);
  const viewport = html("div", {
    class: "viewport", tabindex: 0, role: "listbox", "aria-label": "Calls", scroll: paint, keydown: steer,
  }, head, body);
  const controls = html("span", { class: "controls" });
  const search = html("input", {
    type: "search", placeholder: "Search calls, payload and threads", "aria-label": "Search", input: find,
    keydown: (event) => event.key === "Enter" && viewport.focus(),
  });
  const caveat = html("p", { class: "hint" });
  // These two are indexes of lines, or -1: the row whose details are open, and the keyboard's.
  let opened = -1;
  let cursor = -1;
  let lines = [];
  let lanes, laneWidth, passages;

  const button = (text, click) => html("button", { click }, text);
  const topOf = (index) => index * ROW_HEIGHT + (opened >= 0 && index > opened ? DETAILS_HEIGHT : 0);
  const room = () => viewport.clientHeight - head.offsetHeight;
  const isInSight = (index) =>
    index >= 0 && topOf(index) >= viewport.scrollTop && topOf(index) < viewport.scrollTop + room();

  function firstInSight() {
    const index = Math.ceil(viewport.scrollTop / ROW_HEIGHT);
    return opened >= 0 && index > opened ? Math.max(opened + 1, index - DETAILS_HEIGHT / ROW_HEIGHT) : index;
  }

  function draw(line, index) {
    const style = { top: `${topOf(index)}px` };
    const at = index === cursor && "cursor";
    if (!line.kind) {
      return html("div", { class: ["row gap", at].filter(Boolean).join(" "), style },
        `${plural(line.skipped, "row")} left out${line.on ? ` on c${line.on}` : ""}`);
    }
    const classes = ["row", line.kind.toLowerCase(), blamed.has(line.connection) && "blamed", index === opened && "selected", at];
    return html("div", {
      class: classes.filter(Boolean).join(" "), style, id: `row${index}`, role: "option",
      "aria-selected": index === opened, click: () => toggle(index),
    }, rowContent(line, run, lanes, laneWidth));
  }

  function paint() {
    const first = Math.max(0, firstInSight() - SPARE_ROWS);
    const shown = lines.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS);
    painted.replaceChildren(...shown.map((line, index) => draw(line, first + index)));
    viewport.setAttribute("aria-activedescendant", `row${cursor}`);
  }

  function open(index) {
    opened = index;
    inspector.replaceChildren(...(index < 0 ? [] : details(lines[index], run).flat()));
    inspector.style.top = `${(index + 1) * ROW_HEIGHT}px`;
    body.style.height = `${topOf(lines.length)}px`;
  }

  // Scrolls as little as shows the line, with its details if they are open.
  function moveTo(index) {
    cursor = Math.max(0, Math.min(lines.length - 1, index));
    const bottom = topOf(cursor) + ROW_HEIGHT + (cursor === opened ? DETAILS_HEIGHT : 0);
    viewport.scrollTop = Math.min(topOf(cursor), Math.max(viewport.scrollTop, bottom - room()));
    paint();
  }

  function toggle(index) {
    if (!lines[index]?.kind) return;
    open(index === opened ? -1 : index);
    moveTo(index);
    if (opened >= 0) inspector.scrollIntoView({ block: "nearest" });
  }

  function steer(event) {
    const from = isInSight(cursor) ? cursor : firstInSight();
    const step = isInSight(cursor) ? 1 : 0;
    const action = {
      ArrowDown: () => moveTo(from + step),
      ArrowUp: () => moveTo(from - step),
      PageDown: () => moveTo(from + VISIBLE_ROWS),
      PageUp: () => moveTo(from - VISIBLE_ROWS),
      Home: () => moveTo(0),
      End: () => moveTo(lines.length),
      Enter: () => toggle(from),
      " ": () => toggle(from),
      Escape: () => toggle(opened),
    }[event.key];
    if (action && event.target === viewport) {
      event.preventDefault();
      action();
      document.getElementById(`row${cursor}`)?.scrollIntoView({ block: "nearest" });
    }
  }

  function layOut() {
    const width = LANES_SHARE * (viewport.clientWidth || innerWidth);
    laneWidth = Math.max(20, Math.min(170, Math.floor(width / lanes.length)));
    const style = { width: `${laneWidth}px` };
    head.className = laneWidth < 64 ? "lanes narrow" : "lanes";
    head.replaceChildren(html("span", { class: "time" }, "seconds"), ...lanes.map((index) => {
      const party = run.parties[index];
      return html("span", { class: "lane", style, title: `${party.name}: ${party.detail}` },
        html("b", { class: party.traced ? "" : "untraced" }, shortName(party)));
    }));
    body.style.minWidth = head.style.minWidth = `${lanes.length * laneWidth + 320}px`;
    paint();
  }

  // Without a filter, the row that the user was looking at stays where it is.
  function show(filter) {
    const place = [opened, cursor].find(isInSight) ?? lines.findIndex((line, index) => line.kind && index >= firstInSight());
    const [anchor, height, selected] = [lines[place], topOf(place) - viewport.scrollTop, lines[opened]];
    if (!filter?.isSearch) search.value = "";
    caveat.textContent = filter?.isSearch ? unsearched(rows) : "";
    lines = linesOf(rows, filter);
    lanes = lanesOf(lines);
    open(lines.indexOf(selected));
    cursor = filter ? -1 : lines.indexOf(anchor);
    controls.replaceChildren(...[
      filter && button(`${filter.name} ✕`, () => {
        show();
        viewport.focus({ preventScroll: true });
      }),
      button("Start", () => moveTo(0)),
      button("End", () => moveTo(lines.length)),
    ].filter(Boolean));
    layOut();
    viewport.scrollTop = cursor < 0 ? 0 : topOf(cursor) - height;
    paint();
  }

  function find() {
    if (!search.value) return show();
    passages ??= passagesOf(rows);
    const found = rowsHolding(search.value, rows, passages);
    const isWhole = rows.every((row) => row.skipped === 0 && row.payloadBytes === row.bytes);
    const name = plural(found.size, "row") + (isWhole ? "" : " in the part searched");
    show({ name, accepts: (row) => found.has(row), isSearch: true });
    element.scrollIntoView({ block: "nearest" });
  }

  function showConnection(number) {
    show({ name: `c${number}`, accepts: (row) => row.connection === number });
  }

  viewport.style.maxHeight = `min(${(VISIBLE_ROWS + 2) * ROW_HEIGHT}px, 70vh)`;
  show();
  new ResizeObserver(layOut).observe(viewport);
  const left = sum(rows, (row) => row.skipped);
  const hint = html("p", { class: "hint" },
    "Arrows are writes, and circles are reads. Click a row for details, or use the arrow keys and Enter.",
    left > 0 && ` ${plural(left, "row")} from the middle are left out: shunt show prints and searches them all.`);
  const element = card("Sequence", [legend(), controls], caveat, viewport, hint);
  return {
    element,
    search,
    layOut,
    showConnection,
    showPair(a, b) {
      show({
        name: `${run.parties[a].name} and ${run.parties[b].name}`,
        accepts: (row) => row.connection &&
          ((row.lane === a && row.peer === b) || (row.lane === b && row.peer === a)),
      });
    },
    showMoment(moment) {
      showConnection(moment.connection);
      open(lines.indexOf(rowAt(lines.filter((line) => line.kind), moment)));
      viewport.scrollTop = topOf(opened) - room() / 4;
      moveTo(opened);
    },
    showEnd: () => moveTo(lines.length),
    reveal() {
      element.scrollIntoView({ block: "nearest" });
      viewport.focus({ preventScroll: true });
    },
  };
}
