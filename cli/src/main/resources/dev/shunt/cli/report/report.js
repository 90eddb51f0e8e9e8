
const ROOMY_MATRIX = 8;
const MAX_MATRIX = 100;
const CONNECTION_BUTTONS = 4;

const flowText = (flow) => `${size(flow.bytes)}, ${share(flow.ringBytes, flow.bytes)} on the ring`;

function summary(run) {
  const bytes = sum(run.traffic.matrix, (flow) => flow.bytes);
  const figure = (number, noun) => [count(number), nounFor(number, noun)];
  const figures = [
    figure(run.parties.filter((party) => party.traced).length, "process"),
    figure(run.traffic.connectionCount, "connection"),
    figure(run.sequence.calls, "call"),
    [size(bytes), "sent"],
    [share(sum(run.traffic.matrix, (flow) => flow.ringBytes), bytes), "on the ring"],
    [span(run.duration), `from ${run.start}`],
  ];
  return html("div", { class: "figures" },
    figures.map(([value, name]) => html("div", {}, html("b", {}, value), name)));
}

function findings(run, showRequest, showConnection) {
  if (run.findings.length === 0) {
    const caveat = run.warnings.length > 0 ? " in the part that was recorded" : "";
    const waiting = run.sequence.rows.filter((row) => row.kind === "WAITING").length;
    return html("section", { class: "card verdict fine" }, html("h2", {}, `No findings${caveat}`),
      waiting > 0 && html("p", { class: "hint" },
        `The trace ends inside ${plural(waiting, "call")}: see the end of the sequence.`),
      run.unseen.length > 0 && [html("p", { class: "hint" }, "What the trace does not show:"),
        html("ul", {}, run.unseen.map((line) => html("li", {}, line)))]);
  }
  const left = run.findingCount - run.findings.length;
  return html("section", { class: "card verdict bad" },
    html("h2", {}, plural(run.findingCount, "finding")),
    run.findings.map((finding, index) =>
      html("details", index < 3 ? { open: "" } : {},
        html("summary", {}, html("span", { class: "tag" }, finding.kind), finding.sentence,
          finding.request && html("button", { class: "request", click: () => showRequest(finding.request) }, "Go to the request"),
          finding.connections.slice(0, CONNECTION_BUTTONS).map((number) =>
            html("button", { click: () => showConnection(number) }, `c${number}`))),
        html("ul", {}, finding.evidence.map((line) => html("li", {}, line))))),
    left > 0 && html("p", { class: "hint" }, `shunt explain prints ${count(left)} more.`));
}

function matrix(run, choose) {
  const flows = new Map(run.traffic.matrix.map((flow) => [`${flow.from} ${flow.to}`, flow]));
  const largest = most(run.traffic.matrix, (flow) => flow.bytes);
  const active = run.parties.map((party, index) => ({ ...party, index })).filter((party) => !party.idle);
  const parties = active.slice(0, MAX_MATRIX);
  const roomy = parties.length <= ROOMY_MATRIX;
  const heading = (party) =>
    html("th", { title: `${party.name}: ${party.detail}` }, html("span", {}, shortName(party)));

  function cell(from, to) {
    const flow = flows.get(`${from.index} ${to.index}`);
    if (!flow) return html("td");
    const ring = flow.bytes ? (100 * flow.ringBytes) / flow.bytes : 0;
    const hue = `color-mix(in srgb, var(--ring) ${ring}%, var(--tcp))`;
    const depth = 10 + (roomy ? 30 : 80) * Math.sqrt(flow.bytes / largest);
    const title = `${from.name} to ${to.name}: ${flowText(flow)}`;
    const style = { background: `color-mix(in srgb, ${hue} ${depth}%, transparent)` };
    return html("td", {},
      html("button", { title, "aria-label": title, style, click: () => choose(from.index, to.index) },
        roomy && [size(flow.bytes), html("small", {}, `${share(flow.ringBytes, flow.bytes)} ring`)]));
  }

  return card("Who talked to whom", legend(),
    html("div", { class: "scroll" },
      html("table", { class: roomy ? "matrix" : "matrix dense" },
        html("tr", {}, html("th", { class: "hint" }, "from \\ to"), parties.map(heading)),
        parties.map((from) =>
          html("tr", {}, heading(from), parties.map((to) => cell(from, to)))))),
    html("p", { class: "hint" }, "Click a cell to follow that pair.",
      active.length > MAX_MATRIX && ` Only the first ${MAX_MATRIX} processes are shown.`));
}

function activity(run) {
  const { tcpBytes, ringBytes } = run.sequence;
  const totals = tcpBytes.map((tcp, slice) => tcp + ringBytes[slice]);
  const largest = most(totals, (bytes) => bytes);
  const bar = (style, x, top, bytes) => bytes > 0 && svg("rect", {
    class: style, x, width: 0.85, y: 100 - (100 * top) / largest, height: (100 * bytes) / largest,
  });
  return card("Bytes over time", html("span", { class: "hint" },
    `at most ${size(Math.max(...totals))} in ${span(Math.round(run.duration / totals.length))}`),
    svg("svg", { class: "activity", viewBox: `0 0 ${totals.length} 100`, preserveAspectRatio: "none" },
      totals.map((total, x) => [bar("tcp", x, tcpBytes[x], tcpBytes[x]), bar("ring", x, total, ringBytes[x])])),
    html("div", { class: "axis hint" }, html("span", {}, "0"), html("span", {}, span(run.duration))));
}

function connections(run, choose) {
  const { connections: listed, connectionCount } = run.traffic;
  return card("Connections",
    listed.length < connectionCount &&
      html("span", { class: "hint" }, `the busiest ${listed.length} of ${count(connectionCount)}`),
    list(["", "Client", "Server", "Endpoints", "Client sent", "Server sent", "Pairing"],
      listed.map(({ number, endpoints, pairing, up, down }) => [
        html("button", { click: () => choose(number) }, `c${number}`),
        shortName(run.parties[up.from]), shortName(run.parties[up.to]), html("code", {}, endpoints),
        flowText(up), flowText(down), pairing])));
}

function showRun(run, container) {
  const sequence = sequenceDiagram(run);
  const revealing = (action) => (...choice) => {
    action(...choice);
    sequence.reveal();
  };
  container.replaceChildren();
  fill(container, {}, [
    html("div", { class: "toolbar" }, sequence.search),
    summary(run),
    run.warnings.map((text) => html("section", { class: "card verdict unsure" }, text)),
    findings(run, revealing(sequence.showMoment), revealing((number) => {
      sequence.showConnection(number);
      sequence.showEnd();
    })),
    requestsTable(run, revealing(sequence.showMoment)),
    html("div", { class: "pair" }, matrix(run, revealing(sequence.showPair)), activity(run)),
    waitsChart(run, revealing(sequence.showMoment)),
    sequence.element,
    connections(run, revealing(sequence.showConnection)),
  ]);
  sequence.layOut();
  if (run.focus.connection > 0) sequence.showMoment(run.focus);
  else if (run.findings.length > 0) sequence.showEnd();
}

function parting({ verdict, headline, remarks, sides }, runs) {
  const side = ({ before, after, call }, index) => html("div", {},
    html("h3", {}, runs[index].path),
    (before || after) && html("pre", {}, before, html("mark", {}, after)),
    html("code", {}, call));
  const [style, title] = {
    EQUAL: ["fine", "The runs say the same"],
    DIFFERENT: ["bad", "Where the runs part"],
    UNKNOWN: ["unsure", "The runs cannot be compared"],
  }[verdict];
  return html("section", { class: `card verdict ${style}` },
    html("h2", {}, title), headline && html("p", {}, headline),
    sides.length > 0 && html("div", { class: "sides" }, sides.map(side)),
    remarks.map((remark) => html("p", { class: "hint" }, remark)));
}

function showReport(report) {
  const names = report.runs.map((run) => run.path).join(" and ");
  const container = html("div", { class: "run" });
  const tabs = report.runs.map((run, index) => html("button", { click: () => open(index) }, run.path));
  function open(chosen) {
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", index === chosen));
    showRun(report.runs[chosen], container);
  }
  document.title = `Shunt: ${names}`;
  document.body.append(html("main", {},
    html("h1", {}, "Shunt", html("span", {}, names)),
    report.parting && parting(report.parting, report.runs),
    tabs.length > 1 && html("nav", {}, tabs),
    container));
  open(tabs.length - 1);
}

showReport(JSON.parse(document.getElementById("data").textContent));
