package dev.shunt.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A command's standard output and error. Writing throws once the reader has gone. */
public final class Terminal {
  /** How text stands out, where colour is on. */
  public enum Style {
    BOLD(1),
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }
  }

  /** Writes one JSON value. */
  @FunctionalInterface
  public interface JsonBody {
    void write(JsonWriter json) throws IOException;
  }

  private final Writer out;
  private final PrintWriter err;
  private final boolean outIsTerminal;
  private final boolean errIsTerminal;
  private final boolean colour;

  /** Plain streams, with no colour and no progress. */
  public Terminal(OutputStream out, OutputStream err) {
    this(out, err, false, false);
  }

  private Terminal(
      OutputStream out, OutputStream err, boolean outIsTerminal, boolean errIsTerminal) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
    this.outIsTerminal = outIsTerminal;
    this.errIsTerminal = errIsTerminal;
    this.colour = outIsTerminal && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  public static Terminal ofThisProcess() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        isTerminal(1),
        isTerminal(2));
  }

  /** Buffered, and flushed when the command ends. */
  public Writer out() {
    return out;
  }

  /** Prints the text as it is, so {@link Escape} what came from a trace. */
  public void line(CharSequence text) throws IOException {
    out.append(text).append('\n');
  }

  /** Prints one document, as it is written. Give it raw text: it does the escaping. */
  public void json(JsonBody body) throws IOException {
    body.write(new JsonWriter(new AsciiJson(out)));
    out.write('\n');
  }

  public boolean hasColour() {
    return colour;
  }

  public String styled(Style style, String text) {
    return colour ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }

  /** One line on standard error, escaped. */
  public void tell(String message) {
    err.println((errIsTerminal ? ProgressLine.ERASE : "") + "shunt: " + Escape.text(message));
  }

  /** Shows what is going on until the next {@link #tell}, if standard error is a terminal. */
  public void status(String message) {
    if (errIsTerminal) {
      err.append(ProgressLine.ERASE + "shunt: " + Escape.text(message)).flush();
    }
  }

  public void warn(String message) {
    tell("warning: " + message);
  }

  /** Shows a slow pass on standard error, if that is a terminal. */
  public Progress progress(String activity) {
    return errIsTerminal ? new ProgressLine(err, activity) : Progress.SILENT;
  }

  /** For a pass that prints as it goes, and so shows its own progress on a terminal. */
  public Progress progressWhilePrinting(String activity) {
    return outIsTerminal ? Progress.SILENT : progress(activity);
  }

  /** Opens traces as one run, and warns of each file that is incomplete. */
  public Trace open(List<Path> paths) throws IOException {
    Trace trace = Trace.open(paths, progress("reading " + paths.get(0)));
    trace.gaps().forEach(this::warn);
    return trace;
  }

  /** {@code System.console()} cannot tell the two streams apart. */
  private static boolean isTerminal(int descriptor) {
    try {
      String target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return (target.startsWith("/dev/pts/") || target.startsWith("/dev/tty"))
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException noProc) {
      return false;
    }
  }
}
