// Payload is on the page with C's escapes, so what is typed is looked for in that form too.
function escaped(text) {
  const named = { 9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\" };
  const plain = (byte) => byte >= 32 && byte <= 126;
  return Array.from(new TextEncoder().encode(text), (byte) =>
    named[byte] ?? (plain(byte) ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, "0")}`)).join("");
}

// Joins the payload of calls that follow each other in a stream, since a text may span them.
function passagesOf(rows) {
  const passages = [];
  const latest = new Map();
  const moving = rows.filter((row) => row.payloadBytes > 0).sort((a, b) => a.offset - b.offset);
  for (const row of moving) {
    const stream = `${row.connection} ${row.inbound} ${row.kind} ${row.sent}`;
    if (latest.get(stream)?.end !== row.offset) {
      latest.set(stream, { text: "", calls: [] });
      passages.push(latest.get(stream));
    }
    const passage = latest.get(stream);
    passage.calls.push({ row, from: passage.text.length, to: passage.text.length + row.payload.length });
    passage.text += row.payload.toLowerCase();
    passage.end = row.offset + row.payloadBytes;
  }
  return passages;
}

function rowsHolding(typed, rows, passages) {
  const wanted = typed.toLowerCase();
  const found = new Set(rows.filter((row) => [row.call, row.thread].some((text) => text.toLowerCase().includes(wanted))));
  for (const form of new Set([wanted, escaped(typed).toLowerCase()])) {
    for (const { text, calls } of passages) {
      let at = text.indexOf(form);
      for (const { row, from, to } of calls) {
        const earliest = from - form.length + 1;
        if (at >= 0 && at < earliest) at = text.indexOf(form, earliest);
        if (at < 0) break;
        if (at < to) found.add(row);
      }
    }
  }
  return found;
}

// A search must not seem to say that a text was never sent.
function unsearched(rows) {
  const [left, cut, unstored] = [
    sum(rows, (row) => row.skipped),
    sum(rows, (row) => row.storedBytes - row.payloadBytes),
    sum(rows, (row) => (row.encrypted ? 0 : row.bytes - row.storedBytes)),
  ];
  const parts = [
    "masked credentials",
    rows.some((row) => row.encrypted) && "TLS's ciphertext",
    left > 0 && `${plural(left, "row")} left out of this page`,
    cut > 0 && `${size(cut)} of payload that did not fit on it`,
    unstored > 0 && `${size(unstored)} that the trace did not store`,
  ];
  return `Not searched: ${parts.filter(Boolean).join("; ")}. shunt show --grep searches all that is stored.`;
}
