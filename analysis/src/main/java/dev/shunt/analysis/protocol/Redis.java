package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RESP 2 and 3. Netty's decoder knows only the first, and today's clients speak the second. */
final class Redis implements Decoder {
  private static final Pattern OPENING =
      Pattern.compile("\\*[1-9]\\d{0,8}\r\n\\$\\d{1,2}\r\n[a-zA-Z]");
  private static final Pattern COMMAND = Pattern.compile("\\*\\d++\r\n\\$\\d++\r\n(\\w++)\r");
  private static final int MAX_LINE = 64 << 10;
  private static final int MAX_WORD = 200;
  private static final int WORDS_KEPT = 8;

  private static final Set<String> BLOCKING =
      Set.of(
          "BLPOP",
          "BRPOP",
          "BRPOPLPUSH",
          "BLMOVE",
          "BLMPOP",
          "BZPOPMIN",
          "BZPOPMAX",
          "BZMPOP",
          "WAIT",
          "WAITAOF");
  private static final Set<String> MAY_BLOCK = Set.of("XREAD", "XREADGROUP");

  /** Their confirmations come as messages, any number of them. */
  private static final Set<String> SUBSCRIBING =
      Set.of(
          "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE");

  private static final Set<String> SETUP =
      Set.of("HELLO", "AUTH", "CLIENT", "SELECT", "READONLY", "QUIT");

  private final Transcript transcript;
  private final Deque<Command> pending = new ArrayDeque<>();
  private final Commands commands = new Commands();
  private final Answers answers = new Answers();

  /**
   * @param identifies whether its answer tells of the connection, and so differs on each
   */
  private record Command(Exchange exchange, boolean identifies) {}

  Redis(Transcript transcript) {
    this.transcript = transcript;
  }

  static boolean opens(ByteBuffer first) {
    return OPENING.matcher(Bytes.text(first.slice(0, Math.min(first.limit(), 24)))).lookingAt();
  }

  /** {@code WAIT} is left out, since every object has a method of that name. */
  static boolean waits(String command) {
    return (BLOCKING.contains(command) && !command.equals("WAIT"))
        || MAY_BLOCK.contains(command)
        || SUBSCRIBING.contains(command)
        || command.equals("MONITOR");
  }

  /** Whether these are the first bytes of such a command. */
  static boolean beginsWaiting(String head) {
    Matcher command = COMMAND.matcher(head);
    return command.lookingAt() && waits(command.group(1).toUpperCase(Locale.ROOT));
  }

  @Override
  public void next(Direction direction, ByteBuffer bytes, long offset) {
    (direction == Direction.TO_SERVER ? commands : answers).next(direction, bytes, offset);
  }

  /** One direction's values. Nesting only adds to the number of values that are due. */
  private abstract static class Values {
    final StringBuilder line = new StringBuilder();
    private @Nullable Exchange exchange;
    private long due;
    private long bulkLeft;

    /** The line that began the present value, and the first of its strings. */
    String opening = "";

    final List<StringBuilder> words = new ArrayList<>();
    boolean saysContent = true;

    abstract Exchange begin(int type, long offset);

    abstract void end(Exchange whole);

    final void next(Direction direction, ByteBuffer bytes, long offset) {
      long base = offset - bytes.position();
      while (bytes.hasRemaining()) {
        int from = bytes.position();
        if (exchange == null) {
          exchange = begin(bytes.get(from), base + from);
          due = 1;
          opening = "";
          words.clear();
        }
        Exchange current = exchange;
        while (due > 0 && bytes.hasRemaining()) {
          if (bulkLeft > 0) {
            skipBulk(bytes);
          } else {
            extendLine(bytes.get());
          }
        }
        current.took(direction, bytes.position() - from);
        if (saysContent) {
          current.said(direction, bytes.slice(from, bytes.position() - from), base + from);
        }
        if (due == 0) {
          exchange = null;
          end(current);
        }
      }
    }

    private void skipBulk(ByteBuffer bytes) {
      ByteBuffer part = Bytes.take(bytes, (int) Math.min(bulkLeft, bytes.remaining()));
      StringBuilder word = words.get(words.size() - 1);
      word.append(
          Bytes.text(
              part.slice(
                  0,
                  (int)
                      Math.max(
                          0,
                          Math.min(
                              Math.min(part.limit(), bulkLeft - 2), MAX_WORD - word.length())))));
      bulkLeft -= part.limit();
      due -= bulkLeft == 0 ? 1 : 0;
    }

    private void extendLine(byte next) {
      Undecodable.unless(line.length() < MAX_LINE);
      if (next != '\n') {
        line.append((char) (next & 0xFF));
        return;
      }
      Undecodable.unless(line.length() > 1 && line.charAt(line.length() - 1) == '\r');
      line.setLength(line.length() - 1);
      opening = opening.isEmpty() ? line.toString() : opening;
      switch (line.charAt(0)) {
        case '*', '~', '>' -> due += Math.max(0, number()) - 1;
        case '%' -> due += 2 * Math.max(0, number()) - 1;
        case '|' -> due += 2 * Math.max(0, number());
        case '$', '=', '!' -> beginBulk(number());
        default -> {
          Undecodable.unless("+-:_#,(".indexOf(line.charAt(0)) >= 0);
          due--;
        }
      }
      line.setLength(0);
    }

    private void beginBulk(long length) {
      if (length < 0) {
        due--;
        return;
      }
      bulkLeft = length + 2;
      if (words.size() == WORDS_KEPT) {
        words.remove(WORDS_KEPT - 1);
      }
      words.add(new StringBuilder());
    }

    private long number() {
      return Integer.parseInt(line, 1, line.length(), 10);
    }
  }

  private final class Commands extends Values {
    @Override
    Exchange begin(int type, long offset) {
      Undecodable.unless(type == '*');
      Exchange exchange = transcript.ask(offset);
      exchange.name(Protocol.REDIS, "a part of a command");
      return exchange;
    }

    @Override
    void end(Exchange whole) {
      String command = word(0).toUpperCase(Locale.ROOT);
      Undecodable.unless(
          !command.isEmpty() && !(command.equals("CLIENT") && word(1).equalsIgnoreCase("REPLY")));
      whole.name(
          Protocol.REDIS,
          words.size() < 2 || command.equals("AUTH") ? command : command + " " + word(1));
      whole.role(
          command.equals("PING")
              ? Exchange.Role.PROBE
              : SETUP.contains(command) ? Exchange.Role.SETUP : Exchange.Role.WORK);
      if (BLOCKING.contains(command)
          || (MAY_BLOCK.contains(command)
              && words.stream().anyMatch(word -> word.toString().equalsIgnoreCase("BLOCK")))) {
        whole.pace(Exchange.Pace.MAY_WAIT);
      }
      whole.asked();
      if (SUBSCRIBING.contains(command)) {
        whole.answered("", false);
      } else {
        pending.add(new Command(whole, command.equals("HELLO") || command.equals("CLIENT")));
      }
    }

    private String word(int index) {
      return index < words.size() ? words.get(index).toString() : "";
    }
  }

  private final class Answers extends Values {
    @Override
    Exchange begin(int type, long offset) {
      Command command = type == '>' ? null : pending.poll();
      saysContent = command == null || !command.identifies || type == '-';
      return command == null ? transcript.announce("message") : command.exchange;
    }

    @Override
    void end(Exchange whole) {
      boolean failed = opening.startsWith("-") || opening.startsWith("!");
      whole.answered(
          !failed ? "OK" : opening.startsWith("-") ? opening.substring(1).split(" ", 2)[0] : "ERR",
          failed);
    }
  }
}
