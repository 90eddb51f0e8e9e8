
const ROW_HEIGHT = 26;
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

function rowContent(row, run, lanes, laneWidth) {
  const x = (party) => (lanes.indexOf(party) + 0.5) * laneWidth;
  const lifelines = lanes.map((party) => `M${x(party)},0v${ROW_HEIGHT}`).join("");
  const preview = row.encrypted ? "TLS" : row.payload.slice(0, PREVIEW_LENGTH);
  return [
    html("span", { class: "time" }, seconds(row.time)),
    svg("svg", { width: lanes.length * laneWidth, height: ROW_HEIGHT },
      svg("path", { class: "life", d: lifelines }), mark(row, run, x)),
    html("span", { class: "label" }, row.connection ? `c${row.connection}` : ""),
    html("span", { class: "what" },
      html("span", {}, row.kind === "WAITING" ? `${row.call}, not returned, in ${row.thread}` : row.call),
      preview && html("code", {}, preview)),
  ];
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
      ? `"${row.payload}"${cut ? ` (the first ${row.payloadBytes} bytes)` : ""}` : row.encrypted ? "TLS" : "not stored"],
    row.stack.length > 0 && ["Opened at", row.stack.join("\n")],
  ];
  return facts.filter(Boolean).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
}
