package dev.shunt.cli.stat;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.Trouble;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.HomePath;
import dev.shunt.core.options.Setting;
import dev.shunt.core.shm.status.AgentStatus;
import dev.shunt.core.shm.status.StatusReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code shunt stat}. */
@Command(
    name = "stat",
    description =
        "Lists this user's live adapters and libraries, and their connections: the path, and why if it is TCP.")
public final class StatCommand implements Callable<Integer> {
  private static final long FIRST_SAMPLE_MILLIS = 250;
  private static final long WATCH_MILLIS = 1000;
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  private final Terminal terminal;

  @Option(names = "--watch", description = "Print again every second, until interrupted.")
  private boolean watch;

  @Option(names = "--json", description = "Print JSON, one document for each sample.")
  private boolean json;

  @Option(
      names = "--shm-dir",
      paramLabel = "PATH",
      description = "The agents' shm-dir (default: SHUNT_SHM_DIR, else /dev/shm).")
  private String shmDir = System.getenv().getOrDefault("SHUNT_SHM_DIR", "/dev/shm");

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "List those that pair within this group (default: SHUNT_GROUP, else none).")
  private String groupName = System.getenv().getOrDefault("SHUNT_GROUP", "");

  public StatCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    shmDir = HomePath.expand(shmDir, System.getenv());
    if (!Files.isDirectory(Path.of(shmDir))) {
      throw new Trouble("shm-dir " + shmDir + " is not a directory");
    }
    GroupPrincipal group = groupName.isEmpty() ? null : new Setting("--group", groupName).group();
    List<AgentStatus> earlier = StatusReader.readAll(shmDir, group);
    long earlierTime = System.nanoTime();
    for (long pause = FIRST_SAMPLE_MILLIS; ; pause = WATCH_MILLIS) {
      Thread.sleep(pause);
      List<AgentStatus> now = StatusReader.readAll(shmDir, group);
      long time = System.nanoTime();
      print(new Survey(earlier, now, (time - earlierTime) / 1e9));
      if (!watch) {
        return Exit.FINE;
      }
      earlier = now;
      earlierTime = time;
    }
  }

  private void print(Survey survey) throws IOException {
    if (json) {
      terminal.json(out -> write(out, survey));
    } else {
      terminal.out().write(watch && terminal.hasColour() ? CLEAR_SCREEN : "");
      StatText.print(terminal, survey, shmDir);
    }
    terminal.out().flush();
  }

  private static void write(JsonWriter out, Survey survey) throws IOException {
    out.beginObject().name("agents").beginArray();
    for (AgentStatus agent : survey.agents) {
      out.beginObject().name("name").value(agent.name()).name("pid").value(agent.pid());
      out.name("readable").value(agent.readable());
      out.name("nativeTransport").value(agent.nativeTransport());
      out.name("library").value(agent.library());
      out.name("savedNanos").value(agent.savedNanos());
      out.name("spinCpuNanos").value(agent.spunNanos());
      out.name("connections").beginArray();
      for (Row row : survey.rowsOf(agent)) {
        write(out, row);
      }
      out.endArray().endObject();
    }
    out.endArray().endObject();
  }

  private static void write(JsonWriter out, Row row) throws IOException {
    AgentStatus.Link link = row.link();
    out.beginObject().name("local").value(link.local()).name("peer").value(link.peer());
    out.name("peerProcess").value(row.peerAgent() == null ? null : row.peerAgent().name());
    out.name("peerPid").value(row.peerAgent() == null ? null : row.peerAgent().pid());
    out.name("path").value(row.path());
    out.name("reason").value(row.why() == null ? null : row.why().code());
    out.name("cause").value(row.why() == null ? null : row.why().cause());
    out.name("remedy").value(row.why() == null ? null : row.why().remedy());
    out.name("redirect").value(row.why() == null ? null : row.why().redirect());
    out.name("sentRing").value(link.sentRing()).name("sentTcp").value(link.sentTcp());
    out.name("receivedRing")
        .value(link.receivedRing())
        .name("receivedTcp")
        .value(link.receivedTcp());
    out.name("ringRate")
        .value(Math.round(row.ringRate()))
        .name("tcpRate")
        .value(Math.round(row.tcpRate()));
    out.endObject();
  }
}
