package dev.shunt.cli.stat;

import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import dev.shunt.core.shm.status.AgentStatus;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A survey as a table for each agent, then what each reason in it means. */
final class StatText {
  static final String NATIVE_TRANSPORT =
      "This JVM uses a native transport of Netty's whose sockets no agent can see, as its log says; nio=true moves it to NIO.";

  private static final String ROW = "  %-21s %-21s %-16s %9s %9s %9s %9s  %s";

  private StatText() {}

  static void print(Terminal terminal, Survey survey, String shmDir) throws IOException {
    if (survey.agents.isEmpty()) {
      terminal.line("No live adapter of this user has a socket, in " + Escape.text(shmDir) + ".");
    }
    Set<Row.Why> reasons = new LinkedHashSet<>();
    for (AgentStatus agent : survey.agents) {
      if (!agent.readable()) {
        terminal.line("An agent of another release is running; its own shunt can list it.\n");
        continue;
      }
      List<Row> rows = survey.rowsOf(agent);
      terminal.line(
          terminal.styled(Style.BOLD, Escape.text(agent.name()))
              + "  pid "
              + agent.pid()
              + (agent.library() ? "  libshunt.so" : "")
              + (rows.isEmpty() ? "  no connection" : "")
              + gains(agent));
      if (agent.nativeTransport()) {
        terminal.line("  " + terminal.styled(Style.YELLOW, NATIVE_TRANSPORT));
      }
      if (!rows.isEmpty()) {
        terminal.line(
            terminal.styled(
                Style.DIM,
                ROW.formatted(
                    "local", "peer", "peer process", "ring", "ring/s", "tcp", "tcp/s", "path")));
      }
      for (Row row : rows) {
        terminal.line(line(terminal, survey, row));
        if (row.why() != null) {
          reasons.add(row.why());
        }
      }
      terminal.line("");
    }
    for (Row.Why why : reasons) {
      terminal.line(
          why.code() + ": " + why.sentence() + ". Remedy: " + Escape.text(why.remedy()) + ".");
    }
  }

  private static String gains(AgentStatus agent) {
    return agent.savedNanos() == 0 && agent.spunNanos() == 0
        ? ""
        : String.format(
            Locale.ROOT,
            "  saved about %.3f s, for %.3f s of CPU spent spinning",
            agent.savedNanos() / 1e9,
            agent.spunNanos() / 1e9);
  }

  private static String line(Terminal terminal, Survey survey, Row row) {
    return ROW.formatted(
        Escape.text(row.link().local()),
        Escape.text(row.link().peer()),
        row.peerAgent() == null ? "-" : Escape.text(survey.labelOf(row.peerAgent())),
        size((double) row.link().ringBytes()),
        size(row.ringRate()),
        size((double) row.link().tcpBytes()),
        size(row.tcpRate()),
        row.why() == null
            ? terminal.styled(Style.GREEN, "ring")
            : terminal.styled(
                Style.YELLOW,
                row.path()
                    + ": "
                    + row.why().code()
                    + (row.why().cause() == null ? "" : " (" + row.why().cause() + ")")));
  }

  private static String size(double bytes) {
    int power = 0;
    double scaled = bytes;
    while (scaled >= 1024 && power < 4) {
      scaled /= 1024;
      power++;
    }
    return String.format(
        Locale.ROOT,
        power == 0 || scaled >= 100 ? "%.0f %s" : "%.1f %s",
        scaled,
        List.of("B", "KiB", "MiB", "GiB", "TiB").get(power));
  }
}
