package dev.shunt.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A network namespace with nothing but loopback. It has no name on the host, and lasts as long as a
 * process that ends with its input, so nothing is left behind even if the test is killed.
 */
public final class Namespace implements AutoCloseable {
  private final Process holder;

  private Namespace(List<String> unshare) throws IOException {
    holder = shell(unshare, "ip link set lo up && echo ready && exec cat");
    String said = holder.inputReader(UTF_8).readLine();
    if (!"ready".equals(said)) {
      abort(
          "cannot make a network namespace, which takes iproute2 and either root or user namespaces: "
              + said);
    }
  }

  /** Skips the test, with the reason, if this user may not. */
  public static Namespace create() throws IOException {
    return new Namespace(List.of("env", "unshare", "--map-root-user", "--net"));
  }

  /** Another of the same owner, so that a link can join the two. */
  public Namespace createSibling() throws IOException {
    List<String> unshare = enter();
    unshare.addAll(List.of("unshare", "--net"));
    return new Namespace(unshare);
  }

  public long pid() {
    return holder.pid();
  }

  /** The start of a command that runs inside. */
  public List<String> enter() {
    return new ArrayList<>(
        List.of("nsenter", "--target=" + pid(), "--user", "--net", "--preserve-credentials"));
  }

  /** Adds rules, or skips the test if it cannot. */
  public void nft(String rules) throws IOException, InterruptedException {
    try {
      run("PATH=$PATH:/usr/sbin nft '" + rules + "'");
    } catch (AssertionError refused) {
      abort("cannot add a rule, which takes nftables: " + refused.getMessage());
    }
  }

  /** Returns what it has printed. */
  public String run(String script) throws IOException, InterruptedException {
    Process process = shell(enter(), script);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", script, output).isZero();
    return output;
  }

  private static Process shell(List<String> wrapper, String script) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(List.of("sh", "-c", script));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
