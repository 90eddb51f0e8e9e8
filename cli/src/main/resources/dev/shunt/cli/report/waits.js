
const CHART = { width: 1000, height: 200, left: 56, right: 10, top: 10, bottom: 22 };

// Waits span many orders of magnitude, so the scale is logarithmic.
function waitsChart(run, choose) {
  const { peers, peerCount } = run.waits;
  if (peers.length === 0) return null;
  const decade = (nanos) => Math.log10(Math.max(nanos, 1000));
  const decades = peers.flatMap((peer) => peer.points.map((point) => decade(point.duration)));
  const low = Math.floor(Math.min(...decades));
  const high = Math.max(low + 1, Math.ceil(Math.max(...decades)));
  const floor = CHART.height - CHART.bottom;
  const edge = CHART.width - CHART.right;
  const x = (time) => CHART.left + ((edge - CHART.left) * time) / Math.max(1, run.duration);
  const y = (level) => floor - ((floor - CHART.top) * (level - low)) / (high - low);
  const levels = Array.from({ length: high - low + 1 }, (_, step) => low + step);

  const dot = (peer, index) => (point) => svg("circle", {
    class: `peer${index}${point.finished ? "" : " unfinished"}`,
    cx: x(point.time), cy: y(decade(point.duration)), r: 4, tabindex: 0,
    click: () => choose(point),
    keydown: (event) => event.key === "Enter" && choose(point),
  }, svg("title", {}, [`${span(point.duration)} at ${seconds(point.time)} s on c${point.connection}`,
    !point.finished && "unfinished",
    peer.label, point.payload, point.line].filter(Boolean).join("\n")));

  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const slowest = (peer) => peer.points.reduce((a, b) => (b.duration > a.duration ? b : a));
  return card("Waits for answers",
    html("span", { class: "hint" }, "Each dot is the slowest exchange of its moment. Click one for its calls.",
      peers.some((peer) => peer.unfinished > 0) && " A hollow one never finished.",
      peerCount > peers.length && ` These are ${peers.length} of ${count(peerCount)} peers.`),
    svg("svg", { class: "waits", viewBox: `0 0 ${CHART.width} ${CHART.height}` },
      levels.map((level) => [
        svg("path", { class: "life", d: `M${CHART.left},${y(level)}H${edge}` }),
        svg("text", { x: CHART.left - 8, y: y(level) + 3 }, span(10 ** level))]),
      [0.25, 0.5, 0.75, 1].map((part) =>
        svg("text", { x: x(part * run.duration), y: CHART.height - 4 }, span(Math.round(part * run.duration)))),
      peers.map((peer, index) => peer.points.map(dot(peer, index)))),
    html("div", { class: "scroll" }, html("table", { class: "list" },
      row("th", ["Peer", "Exchanges", "In all", "Median", "99th percentile", "Slowest", ""]),
      peers.map((peer, index) => row("td", [
        html("span", { class: "legend" }, html("i", { class: `peer${index}` }), peer.label),
        count(peer.count) + (peer.unfinished ? ` (${count(peer.unfinished)} unfinished)` : ""),
        span(peer.total), span(peer.median), span(peer.p99),
        html("button", { click: () => choose(slowest(peer)) }, span(slowest(peer).duration)),
        html("code", {}, slowest(peer).line || slowest(peer).payload)])))));
}
