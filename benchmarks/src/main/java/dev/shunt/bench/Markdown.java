package dev.shunt.bench;

import java.util.List;

/** Results in the form that the documentation takes. */
final class Markdown {
  private Markdown() {}

  static String table(List<String> header, List<List<String>> rows) {
    StringBuilder table = new StringBuilder(row(header));
    table.append("|---".repeat(header.size())).append("|\n");
    rows.forEach(cells -> table.append(row(cells)));
    return table.toString();
  }

  static String time(double nanos) {
    return Table.time(nanos).replace("us", "µs");
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
