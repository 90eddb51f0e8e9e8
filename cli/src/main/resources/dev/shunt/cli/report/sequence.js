
const ROW_HEIGHT = 26;
const VISIBLE_ROWS = 22;
const SPARE_ROWS = 8;
const LANES_WIDTH = 560;
const PREVIEW_LENGTH = 200;

const pathOf = (row) => (row.ringBytes > 0 ? "ring" : "tcp");

function arrow(from, to, y, style) {
  // A connection within one process loops back to its lane.
  const head = from === to || to < from ? 7 : -7;
  const line = from === to ? `M${from},${y - 8}h18v8H${to + head}` : `M${from},${y}H${to + head}`;
  return svg("g", { class: style },
    svg("path", { class: "shaft", d: line }),
    svg("path", { class: "head", d: `M${to},${y}l${head},-4v8z` }));
}

function mark(row, run, x) {
  const [here, there, y] = [x(row.lane), x(row.peer), 17];
  const dot = (style, r) => svg("circle", { class: style, cx: here, cy: y, r });
  const label = (text) => Math.abs(here - there) >= 64 &&
    svg("text", { x: (here + there) / 2, y: y - 5 }, text);
  switch (row.kind) {
    case "WRITE":
      return [arrow(here, there, y, pathOf(row)), label(size(row.bytes))];
    case "READ":
      return run.parties[row.peer].traced
        ? [dot(`read ${pathOf(row)}`, 4)]
        : [arrow(there, here, y, pathOf(row)), label(size(row.bytes))];
    case "CONNECT":
      return [row.inbound ? arrow(there, here, y, "control") : arrow(here, there, y, "control"),
        label("connect")];
    case "END":
      return row.connection
        ? [arrow(here, there, y, "control"), label(row.call.split(" ")[0])]
        : [dot("note", 2.5)];
    case "ERROR":
      return [svg("path", { class: "cross", d: `M${here - 5},${y - 9}l10,10m0,-10l-10,10` })];
    case "WAITING":
      return [svg("rect", { class: "wait", x: here - 5, y: 3, width: 10, height: 20, rx: 3 })];
    default:
      return [dot("note", 2.5)];
  }
}

function details(row, run) {
  const cut = row.bytes > row.payloadBytes;
  const facts = [
    ["Call", row.call],
    ["Thread", `${row.thread} in ${run.parties[row.lane].name}`],
    ["Time", row.kind === "WAITING"
      ? `from ${seconds(row.time)} s; not returned when the trace ends`
      : `${seconds(row.time)} s${row.duration ? `, took ${span(row.duration)}` : ""}`],
    row.bytes > 0 && ["Payload", row.payloadBytes
      ? `"${row.payload}"${cut ? ` (the first ${row.payloadBytes} bytes)` : ""}` : "not stored"],
    row.stack.length > 0 && ["Opened at", row.stack.join("\n")],
  ];
  return facts.filter(Boolean).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
}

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

// Only the rows in sight exist as elements, so scrolling costs the same in any run.
function sequenceDiagram(run) {
  const rows = run.sequence.rows;
  const head = html("div", { class: "lanes" });
  const body = html("div", { class: "rows" });
  const viewport = html("div", { class: "viewport", tabindex: 0, scroll: paint }, head, body);
  const inspector = html("dl", { class: "inspector" });
  const controls = html("span", { class: "controls" });
  const search = html("input", {
    type: "search", placeholder: "Search calls, payload and threads", "aria-label": "Search", input: find,
  });
  const caveat = html("p", { class: "hint" });
  let lines, lanes, laneWidth, selected, passages;

  const x = (party) => (lanes.indexOf(party) + 0.5) * laneWidth;
  const button = (text, click) => html("button", { click }, text);

  function select(row) {
    selected = row;
    inspector.replaceChildren(...details(row, run).flat());
    paint();
  }

  function draw(line, index) {
    const style = { top: `${index * ROW_HEIGHT}px` };
    if (!line.kind) {
      return html("div", { class: "row gap", style },
        `${plural(line.skipped, "row")} left out${line.on ? ` on c${line.on}` : ""}`);
    }
    const blamed = run.findings.some((finding) => finding.connections.includes(line.connection));
    const classes = ["row", line.kind.toLowerCase(), blamed && "blamed", line === selected && "selected"];
    const lifelines = lanes.map((party) => `M${x(party)},0v${ROW_HEIGHT}`).join("");
    return html("div", { class: classes.filter(Boolean).join(" "), style, click: () => select(line) },
      html("span", { class: "time" }, seconds(line.time)),
      svg("svg", { width: lanes.length * laneWidth, height: ROW_HEIGHT },
        svg("path", { class: "life", d: lifelines }), mark(line, run, x)),
      html("span", { class: "label" }, line.connection ? `c${line.connection}` : ""),
      html("span", { class: "what" },
        line.kind === "WAITING" ? `${line.call}, not returned, in ${line.thread}` : line.call,
        line.payload && html("code", {}, line.payload.slice(0, PREVIEW_LENGTH))));
  }

  function paint() {
    const first = Math.max(0, Math.floor(viewport.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const shown = lines.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS);
    body.replaceChildren(...shown.map((line, index) => draw(line, first + index)));
  }

  function scrollTo(index) {
    viewport.scrollTop = (index - VISIBLE_ROWS / 2) * ROW_HEIGHT;
    paint();
  }

  function show(filter) {
    if (!filter?.isSearch) search.value = "";
    caveat.textContent = filter?.isSearch ? unsearched(rows) : "";
    lines = linesOf(rows, filter);
    lanes = lanesOf(lines);
    laneWidth = Math.max(20, Math.min(170, Math.floor(LANES_WIDTH / lanes.length)));
    const style = { width: `${laneWidth}px` };
    head.className = laneWidth < 64 ? "lanes narrow" : "lanes";
    head.replaceChildren(html("span", { class: "time" }, "seconds"), ...lanes.map((index) => {
      const party = run.parties[index];
      return html("span", { class: "lane", style, title: `${party.name}: ${party.detail}` },
        html("b", { class: party.traced ? "" : "untraced" }, shortName(party)));
    }));
    body.style.height = `${lines.length * ROW_HEIGHT}px`;
    body.style.minWidth = head.style.minWidth = `${lanes.length * laneWidth + 460}px`;
    controls.replaceChildren(...[
      filter && button(`${filter.name} ✕`, () => show()),
      button("Start", () => scrollTo(0)),
      button("End", () => scrollTo(lines.length)),
    ].filter(Boolean));
    scrollTo(0);
  }

  function find() {
    if (!search.value) return show();
    passages ??= passagesOf(rows);
    const found = rowsHolding(search.value, rows, passages);
    const isWhole = rows.every((row) => row.skipped === 0 && row.payloadBytes === row.bytes);
    const name = plural(found.size, "row") + (isWhole ? "" : " in the part searched");
    show({ name, accepts: (row) => found.has(row), isSearch: true });
  }

  function showConnection(number) {
    show({ name: `c${number}`, accepts: (row) => row.connection === number });
  }

  viewport.style.maxHeight = `${(VISIBLE_ROWS + 2) * ROW_HEIGHT}px`;
  show();
  const left = sum(rows, (row) => row.skipped);
  const hint = html("p", { class: "hint" }, "Arrows are writes, and circles are reads. Click a row for details.",
    left > 0 && ` ${plural(left, "row")} from the middle are left out: shunt show prints and searches them all.`);
  return {
    element: card("Sequence", [legend(), search, controls], caveat, viewport, inspector, hint),
    showConnection,
    showPair(a, b) {
      show({
        name: `${run.parties[a].name} and ${run.parties[b].name}`,
        accepts: (row) => row.connection &&
          ((row.lane === a && row.peer === b) || (row.lane === b && row.peer === a)),
      });
    },
    showMoment({ connection, time }) {
      showConnection(connection);
      const distance = (row) => Math.min(Math.abs(row.time - time), Math.abs(row.time + row.duration - time));
      const nearest = lines.filter((line) => line.kind).sort((a, b) => distance(a) - distance(b))[0];
      if (nearest) select(nearest);
      scrollTo(lines.indexOf(nearest));
    },
    showEnd: () => scrollTo(lines.length),
  };
}
