
const CHART = { height: 200, top: 10, bottom: 22 };

// Waits span many orders of magnitude, so the scale is logarithmic. Only the time axis stretches
// with the page, so that labels and dots keep their size.
function waitsChart(run, choose) {
  const { peers, peerCount } = run.waits;
  if (peers.length === 0) return null;
  const decade = (nanos) => Math.log10(Math.max(nanos, 1000));
  const decades = peers.flatMap((peer) => peer.points.map((point) => decade(point.duration)));
  const low = Math.floor(Math.min(...decades));
  const high = Math.max(low + 1, Math.ceil(Math.max(...decades)));
  const floor = CHART.height - CHART.bottom;
  const x = (time) => `${(100 * time) / Math.max(1, run.duration)}%`;
  const y = (level) => floor - ((floor - CHART.top) * (level - low)) / (high - low);
  const levels = Array.from({ length: high - low + 1 }, (_, step) => low + step);

  const describe = (point, peer) => [`${span(point.duration)} at ${seconds(point.time)} s on c${point.connection}`,
    !point.finished && "unfinished", peer.label, point.name, point.line].filter(Boolean);
  const dots = peers.flatMap((peer, index) => peer.points.map((point) => ({
    point,
    text: describe(point, peer),
    circle: svg("circle", {
      class: `peer${index}${point.finished ? "" : " unfinished"}`,
      cx: x(point.time), cy: y(decade(point.duration)), r: 4, click: () => choose(point),
    }, svg("title", {}, describe(point, peer).join("\n"))),
  }))).sort((a, b) => a.point.time - b.point.time);

  // The chart is one stop for the Tab key, and the arrow keys go from dot to dot.
  const caption = html("p", { class: "hint", "aria-live": "polite" });
  let at = -1;
  function steer(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter" && at >= 0) choose(dots[at].point);
    if (!step) return;
    event.preventDefault();
    dots[at]?.circle.classList.remove("cursor");
    at = Math.max(0, Math.min(dots.length - 1, at + step));
    dots[at].circle.classList.add("cursor");
    caption.textContent = dots[at].text.join("; ");
  }

  const slowest = (peer) => peer.points.reduce((a, b) => (b.duration > a.duration ? b : a));
  return card("Waits for answers",
    html("span", { class: "hint" }, "Each dot is the slowest request of its moment. Click one for its calls.",
      peers.some((peer) => peer.unfinished > 0) && " A hollow one never finished.",
      peerCount > peers.length && ` These are ${peers.length} of ${count(peerCount)} peers.`),
    svg("svg", { class: "waits", height: CHART.height, tabindex: 0, "aria-label": "Waits; use the arrow keys", keydown: steer },
      levels.map((level) => [
        svg("line", { class: "life", x2: "100%", y1: y(level), y2: y(level) }),
        svg("text", { x: -8, y: y(level) + 3 }, span(10 ** level))]),
      [0.25, 0.5, 0.75, 1].map((part) =>
        svg("text", { x: x(part * run.duration), y: CHART.height - 4 }, span(Math.round(part * run.duration)))),
      dots.map((dot) => dot.circle)),
    caption,
    list(["Peer", "Requests", "In all", "Median", "99th percentile", "Slowest"],
      peers.map((peer, index) => [
        html("span", { class: "legend long" }, html("i", { class: `peer${index}` }), peer.label),
        tally(peer), span(peer.total), span(peer.median), span(peer.p99),
        html("button", { click: () => choose(slowest(peer)) }, span(slowest(peer).duration))])));
}

function tally({ count: all, failed, unfinished }) {
  return [count(all),
    failed > 0 && html("small", {}, `${count(failed)} failed`),
    unfinished > 0 && html("small", {}, `${count(unfinished)} unfinished`)];
}

function requestsTable(run, choose) {
  const { requests, requestCount } = run.waits;
  if (requests.length === 0) return null;
  return card("Requests",
    html("span", { class: "hint" }, "Those with the most waiting come first.",
      requestCount > requests.length && ` These are ${requests.length} of ${count(requestCount)} shapes.`),
    list(["Request", "Count", "In all", "Median", "99th percentile", "Slowest"],
      requests.map((kind) => [
        html("span", { class: "long" }, html("code", {}, kind.name), html("small", {}, kind.peer), kind.line && html("small", {}, kind.line)),
        tally(kind), span(kind.total), span(kind.median), span(kind.p99),
        html("button", { click: () => choose(kind.slowest) }, span(kind.slowest.duration))])));
}
