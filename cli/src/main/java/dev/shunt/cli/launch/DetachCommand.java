package dev.shunt.cli.launch;

import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code shunt detach}. */
@Command(
    name = "detach",
    description = "Stops a running JVM's recording, and lifts the faults that attach gave it.")
public final class DetachCommand implements Callable<Integer> {
  @Parameters(paramLabel = "PID", description = "A JVM of this user.")
  private long pid;

  private final Terminal terminal;

  public DetachCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Attachment attachment = new Attachment(pid);
    Path file = attachment.recording();
    attachment.stop();
    terminal.line(
        Escape.text(
            file == null
                ? "JVM " + pid + " was recording to no file, and prints no calls now"
                : "stopped recording to " + file));
    return Exit.FINE;
  }
}
