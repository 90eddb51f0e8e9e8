package dev.shunt.cli.stat;

import dev.shunt.core.os.Proc;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.status.AgentStatus;
import dev.shunt.core.shm.status.AgentStatus.Link;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares two samples of all agents, and joins the ends of each connection. */
final class Survey {
  private static final Row.Why NO_AGENT =
      new Row.Why(
          "no-agent",
          "the peer has neither agent nor library, is another user, or does not share shm-dir",
          TcpReason.NO_ANSWER.remedy);
  private static final String PRELOAD =
      "start the server with LD_PRELOAD=libshunt.so, and give both ends one group option if it is another user";
  private static final Row.Why FOREIGN_SERVER =
      new Row.Why(
          NO_AGENT.code(),
          "the server is no JVM of this user, and has no library that pairs with this process",
          PRELOAD);

  private record End(String network, String local, String peer) {}

  private record Owned(AgentStatus agent, Link link) {}

  private record Identity(String agent, long number) {}

  final List<AgentStatus> agents;

  private final Map<End, Owned> ends = new HashMap<>();
  private final Map<Identity, Link> before = new HashMap<>();
  private final double seconds;
  private final UnixListeners unixListeners = new UnixListeners(Path.of("/proc"));

  Survey(List<AgentStatus> earlier, List<AgentStatus> now, double seconds) {
    this.agents =
        now.stream()
            .sorted(Comparator.comparing(AgentStatus::name).thenComparing(AgentStatus::pid))
            .toList();
    this.seconds = seconds;
    for (AgentStatus agent : earlier) {
      agent
          .connections()
          .forEach(link -> before.put(new Identity(agent.id(), link.number()), link));
    }
    for (AgentStatus agent : now) {
      for (Link link : agent.connections()) {
        ends.put(new End(agent.network(), link.local(), link.peer()), new Owned(agent, link));
      }
    }
  }

  List<Row> rowsOf(AgentStatus agent) {
    return agent.connections().stream()
        .sorted(Comparator.comparingLong(Link::number))
        .map(link -> row(agent, link))
        .toList();
  }

  /** The name, with the pid if another agent has the same one. */
  String labelOf(AgentStatus agent) {
    boolean shared = agents.stream().filter(other -> other.name().equals(agent.name())).count() > 1;
    return agent.name() + (shared ? "/" + agent.pid() : "");
  }

  private Row row(AgentStatus agent, Link link) {
    Link old = before.get(new Identity(agent.id(), link.number()));
    long ring = link.ringBytes() - (old == null ? 0 : old.ringBytes());
    long tcp = link.tcpBytes() - (old == null ? 0 : old.tcpBytes());
    Owned other =
        ends.get(new End(agent.network(), /* local= */ link.peer(), /* peer= */ link.local()));
    boolean idle = ring + tcp == 0;
    Row.Why why;
    if (link.reason() != null) {
      why =
          other == null
                  && (link.reason() == TcpReason.NO_ANSWER || link.reason() == TcpReason.NOT_BUSY)
              ? whyAlone(agent, link)
              : whyUnpaired(link.reason(), other);
    } else {
      why =
          (idle ? link.ringBytes() >= link.tcpBytes() : ring >= tcp)
              ? null
              : new Row.Why(
                  Collections.max(
                      List.of(
                          link.hindrance(), (other == null ? link : other.link()).hindrance())));
    }
    return new Row(link, other == null ? null : other.agent(), ring / seconds, tcp / seconds, why);
  }

  /** A server that is no JVM can take the library, and may have a Unix socket. */
  private Row.Why whyAlone(AgentStatus agent, Link link) {
    String port = link.peer().substring(link.peer().lastIndexOf(':') + 1);
    if (!agent.network().equals(Proc.networkNamespace()) || !port.matches("\\d{1,5}")) {
      return NO_AGENT;
    }
    return unixListeners
        .besidePort(Integer.parseInt(port))
        .filter(unused -> !agent.library())
        .map(path -> port + ":" + path)
        .map(
            rule ->
                new Row.Why(
                    NO_AGENT.code(),
                    "the server on port "
                        + port
                        + " has no agent, but listens on a Unix socket too",
                    PRELOAD
                        + "; or give this JVM's agent redirect="
                        + rule
                        + " if the server's access rules for that socket suit it",
                    rule,
                    null))
        .orElse(unixListeners.isForeignServer(Integer.parseInt(port)) ? FOREIGN_SERVER : NO_AGENT);
  }

  /** An end that waits for its peer does not know why, but the peer's own status may. */
  private static Row.Why whyUnpaired(TcpReason own, @Nullable Owned other) {
    TcpReason reason = own;
    if (other != null && (own == TcpReason.NO_ANSWER || own == TcpReason.NOT_BUSY)) {
      TcpReason peers = other.link().reason();
      reason = peers == null || peers == TcpReason.NO_ANSWER ? own : peers;
    }
    return new Row.Why(reason);
  }
}
