package dev.shunt.core.perturb;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.Nodes;
import dev.shunt.core.options.Target;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who is at the two ends of one socket's connection, as far as this JVM can tell. */
final class Parties {
  private static final List<String> USUAL_SOURCES = List.of("127.0.0.1", "0:0:0:0:0:0:0:1");

  private final Directory directory;
  private final TcpSocket socket;
  final boolean serves;

  private boolean soughtDialler;
  private @Nullable TcpSocket dialler;

  Parties(Directory directory, TcpSocket socket) {
    this.directory = directory;
    this.socket = socket;
    this.serves = directory.serves(socket);
  }

  /**
   * The rule as this end is to apply it; null if it is for another connection, or the other end.
   */
  @Nullable FaultRule place(FaultRule rule) {
    Target target = rule.target;
    if (!target.includesEither(socket.local().getPort(), socket.peer().getPort())
        || !isStruck(rule)) {
      return null;
    }
    if (rule.typedKind != FaultKind.PARTITION) {
      return (target.host == null || hasServer(target.host, socket.isAdopted()))
              && (target.from == null || hasClient(target.from, true))
          ? rule
          : null;
    }
    if (isClientIn(target.from, target.host) && isServerIn(target.host, target.from)) {
      return serves ? rule.mirrored() : rule;
    }
    if (isClientIn(target.host, target.from) && isServerIn(target.from, target.host)) {
      return serves ? rule : rule.mirrored();
    }
    return null;
  }

  private boolean isStruck(FaultRule rule) {
    Target.Side side = rule.target.side;
    if (!serves) {
      return side != Target.Side.SERVER;
    }
    return !rule.awaitsRequest() && (side == null ? dialler() == null : side != Target.Side.CLIENT);
  }

  /** A side of a partition that is left out holds all who are not on the other. */
  private boolean isClientIn(@Nullable Nodes side, @Nullable Nodes other) {
    return side != null ? hasClient(side, false) : other != null && !hasClient(other, false);
  }

  private boolean isServerIn(@Nullable Nodes side, @Nullable Nodes other) {
    return side != null ? hasServer(side, false) : other != null && !hasServer(other, false);
  }

  private boolean hasServer(Nodes nodes, boolean looksUp) {
    TcpSocket client = dialler();
    InetSocketAddress server = client != null ? client.peer() : socket.local();
    List<String> names = new ArrayList<>(Nodes.namesOf(server));
    names.addAll(Enrolment.makersOf(directory.listenerAt(server)));
    return nodes.include(names, server.getPort(), looksUp);
  }

  /**
   * @param byUsualSource whether the address counts that every unbound socket has on loopback
   */
  private boolean hasClient(Nodes nodes, boolean byUsualSource) {
    InetSocketAddress source = serves ? socket.peer() : socket.local();
    List<String> names = new ArrayList<>();
    if (source.getAddress() != null && !source.getAddress().isAnyLocalAddress()) {
      names.add(Nodes.textOf(source.getAddress()));
    } else {
      // The kernel has yet to choose.
      names.addAll(
          socket.peer().getAddress().isLoopbackAddress()
              ? USUAL_SOURCES
              : Directory.outerAddresses());
    }
    if (!byUsualSource && !Enrolment.isBound(dialler())) {
      names.removeAll(USUAL_SOURCES);
    }
    names.addAll(Enrolment.makersOf(dialler()));
    return nodes.include(names, source.getPort(), false);
  }

  /** Null if it is in another process. */
  private @Nullable TcpSocket dialler() {
    if (!soughtDialler) {
      soughtDialler = true;
      dialler = serves ? directory.diallerOf(socket) : socket;
    }
    return dialler;
  }
}
