package dev.shunt.analysis.search;

import dev.shunt.analysis.model.OwnCode;
import dev.shunt.core.text.Frames;
import java.util.List;

/**
 * A fault that fired. Its texts are raw.
 *
 * @param pinned the rule that causes just it, in any process
 */
public record Fault(String pinned, Site site) {
  /**
   * Where faults fired.
   *
   * @param glob matches the process in the next run too; empty if there is no other
   * @param stack innermost first
   */
  public record Site(String process, String glob, String thread, List<String> stack) {
    /** The application's own line. */
    public String line() {
      return stack.isEmpty() ? "an unknown line" : stack.get(Frames.own(stack));
    }

    /** The user's line, beneath any library's. */
    public String ownLine() {
      return OwnCode.judgedBy(stack).in(stack).orElseGet(this::line);
    }

    /**
     * The first of these as a search can skip it, such as {@code Client.java:20}; empty if unknown.
     */
    public String place() {
      return stack.isEmpty() ? "" : line().replaceFirst(".*\\((.+:\\d+)\\)$", "$1");
    }
  }

  public String rule() {
    return site.glob().isEmpty() ? pinned : pinned + ":process=" + site.glob();
  }

  public String kind() {
    return pinned.split(":", -1)[0];
  }

  /** What the application met, in words. */
  String meaning() {
    String at = key("at");
    return switch (kind()) {
      case "short-read" -> "a read stopped short, at byte " + at + " of the stream";
      case "short-write" -> "a write took only part, up to byte " + at + " of the stream";
      case "full-buffer" ->
          "a write filled the send buffer for "
              + key("time")
              + ", at byte "
              + at
              + " of the stream";
      case "stall" -> "the peer fell silent, at byte " + key("after") + " of the stream";
      case "late" ->
          "an answer came only after its timeout, at byte " + key("after") + " of the stream";
      case "reset" -> "the connection was reset, at byte " + key("after") + " of the stream";
      case "eof" -> "the stream ended, at byte " + key("after");
      case "zero-write" -> "a write took nothing, at byte " + at + " of the stream";
      case "empty-read" -> "a read returned 0 after readiness, at byte " + at + " of the stream";
      case "split" -> "a gather went out in pieces, from byte " + at + " of the stream";
      case "merge" -> "a read returned several messages, from byte " + at + " of the stream";
      case "delay" -> "a call began " + key("time") + " late, at byte " + at + " of the stream";
      case "connect-now" -> "a non-blocking connect completed at once";
      case "connect-late" -> "a non-blocking connect stayed pending for " + key("time");
      default -> "the hard fault " + kind() + " struck";
    };
  }

  String key(String name) {
    for (String part : pinned.split(":", -1)) {
      if (part.startsWith(name + "=")) {
        return part.substring(name.length() + 1);
      }
    }
    return "";
  }
}
