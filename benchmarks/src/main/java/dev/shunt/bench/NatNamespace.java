package dev.shunt.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A network namespace with one NAT rule that no measured connection matches, like the one for DNS
 * in a Docker Compose container. It lasts as long as a process that ends with its input.
 */
final class NatNamespace implements AutoCloseable {
  private static final String RULE =
      "table ip t { chain c { type nat hook output priority -100;"
          + " ip daddr 127.0.0.11 udp dport 53 dnat to 127.0.0.11:5353; }; }";

  private static final String SCRIPT =
      "PATH=$PATH:/usr/sbin; ip link set lo up && nft \"$0\" && echo ready && exec cat";

  private final Process holder;

  NatNamespace() throws IOException, Skipped {
    holder =
        new ProcessBuilder("env", "unshare", "--map-root-user", "--net", "sh", "-c", SCRIPT, RULE)
            .redirectErrorStream(true)
            .start();
    String said = holder.inputReader(StandardCharsets.UTF_8).readLine();
    if (!"ready".equals(said)) {
      close();
      throw new Skipped("cannot make a network namespace with an nftables rule: " + said);
    }
  }

  /** The start of a command that runs inside. */
  List<String> launcher() {
    return List.of(
        "nsenter", "--target=" + holder.pid(), "--user", "--net", "--preserve-credentials");
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
