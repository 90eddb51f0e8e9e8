// Plays a user of the report, and writes down what that user sees.
{
  const seen = [];
  const note = (name, value) => seen.push(`${name}: ${value}`);
  const one = (selector) => document.querySelector(selector);
  const box = (selector) => one(selector).getBoundingClientRect();
  const press = (...keys) => keys.forEach((key) =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const opened = () => one(".inspector").textContent.match(/GET \S+/)?.[0];
  const inSight = () => {
    const [details, rows] = [box(".inspector"), box(".viewport")];
    return details.height > 0 && details.top >= Math.max(0, rows.top) && details.bottom <= Math.min(innerHeight, rows.bottom) + 1;
  };

  const stops = [...document.querySelectorAll("*")].filter((element) => element.tabIndex >= 0);
  note("window", innerWidth);
  note("stops before the search box", stops.indexOf(one("input")));
  note("stops in the chart", stops.filter((element) => element.closest(".waits")).length);
  note("lists by name", [...document.querySelectorAll(".list code")].some((name) => name.textContent === "GET /page/?"));
  note("page fits", [document.documentElement, one(".viewport")].every((part) => part.scrollWidth <= part.clientWidth));
  note("chart is legible", box(".waits text").height >= 10 && box(".waits circle").width >= 8);

  one("button.request").click();
  note("finding leads to", opened());
  note("payload is legible", box(".selected code").width >= 200 && box(".selected code").right <= innerWidth);
  note("details are in sight", inSight());
  note("has gaps", /rows from the middle are left out/.test(one("main").textContent));

  const height = () => Math.round(box(".selected").top - box(".viewport").top);
  const before = height();
  one(".controls button").click();
  note("place is kept", opened() === "GET /stale" && height() === before);

  press("Escape");
  note("Escape closes", !one(".selected") && box(".inspector").height === 0);
  press("End");
  for (let rows = 0; rows < 50 && !one(".cursor.row").textContent.includes("GET"); rows++) press("ArrowUp");
  press("Enter");
  note("keys open", opened());
  note("details are in sight", inSight());

  one("input").value = "/page/17 ";
  one("input").dispatchEvent(new Event("input"));
  note("details go with their row", one(".row") && box(".inspector").height === 0);

  document.body.append(Object.assign(document.createElement("pre"), { id: "tour", textContent: `\n${seen.join("\n")}` }));
}
