package dev.shunt.analysis.protocol;

import static dev.shunt.analysis.protocol.Direction.TO_CLIENT;
import static dev.shunt.analysis.protocol.Direction.TO_SERVER;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classic protocol of MySQL and MariaDB, from the client's first packet on, unless it is
 * compressed.
 */
final class Mysql implements Decoder {
  static final int VERSION = 10;

  private static final int HEADER = 4;
  private static final int FULL_PACKET = 0xFFFFFF;
  private static final int MAX_FAREWELL = 512;
  private static final int MAX_STATEMENTS = 2000;

  // A client's capabilities, which begin the 32 fixed bytes of its login.
  private static final int FIXED_BYTES = 32;
  private static final int COMPRESS = 0x20 | 1 << 26;
  private static final int PROTOCOL_41 = 0x200;
  private static final int QUERY_ATTRIBUTES = 1 << 27;

  // Commands.
  private static final int QUIT = 0x01;
  private static final int QUERY = 0x03;
  private static final int FIELD_LIST = 0x04;
  private static final int STATISTICS = 0x09;
  private static final int PING = 0x0E;
  private static final int CHANGE_USER = 0x11;
  private static final int BINLOG_DUMP = 0x12;
  private static final int PREPARE = 0x16;
  private static final int EXECUTE = 0x17;
  private static final int LONG_DATA = 0x18;
  private static final int CLOSE = 0x19;
  private static final int RESET = 0x1A;
  private static final int FETCH = 0x1C;
  private static final int BINLOG_DUMP_GTID = 0x1E;

  // The first bytes of a server's packets, and its status flags.
  private static final int OK = 0x00;
  private static final int SEND_FILE = 0xFB;
  private static final int END = 0xFE;
  private static final int ERROR = 0xFF;
  private static final int OLD_END_LENGTH = 5;
  private static final int MORE_RESULTS = 0x08;
  private static final int CURSOR = 0x40;
  private static final Set<Integer> LEAVING = Set.of(1053, 1927, 4031);

  private enum Expected {
    LOGIN,
    RESULT,
    PREPARED,
    /** Of a prepared statement's parameters and columns. */
    DEFINITIONS,
    COLUMNS,
    FIRST_ROW,
    ROWS,
    ONE_PACKET
  }

  private record Statement(String sql, int parameters) {}

  private static final class Command {
    final Exchange exchange;
    Expected expected = Expected.RESULT;
    String sql = "";
    long left;
    boolean begun;

    /** The number of its next packet, either way; -1 before the first. */
    int sequence = -1;

    Command(Exchange exchange) {
      this.exchange = exchange;
    }
  }

  private final Transcript transcript;
  private final Deque<Command> pending = new ArrayDeque<>();
  private final Map<Integer, Statement> statements = new HashMap<>();
  private final Client client = new Client();
  private final Server server = new Server();
  private boolean loggingIn;
  private boolean hasAttributes;

  Mysql(Transcript transcript, boolean fromStart) {
    this.transcript = transcript;
    this.loggingIn = fromStart;
  }

  /** The login is the second packet, or the third after a request for TLS. */
  static boolean opens(ByteBuffer first) {
    return first.limit() >= HEADER + FIXED_BYTES
        && first.get(2) == 0
        && (first.get(3) == 1 || first.get(3) == 2)
        && (Integer.reverseBytes(first.getInt(HEADER)) & PROTOCOL_41) != 0
        && first.getLong(HEADER + 9) == 0
        && first.getLong(HEADER + 17) == 0;
  }

  static boolean goesOn(ByteBuffer first) {
    return first.limit() > HEADER
        && Integer.reverseBytes(first.getInt(0)) == first.limit() - HEADER
        && switch (first.get(HEADER)) {
          case QUERY, PREPARE -> first.limit() > 10 && first.get(8) >= '\t';
          case EXECUTE -> first.limit() >= 14 && Integer.reverseBytes(first.getInt(10)) == 1;
          default -> false;
        };
  }

  @Override
  public void next(Direction direction, ByteBuffer bytes, long offset) {
    (direction == TO_SERVER ? client : server).next(bytes, offset);
  }

  /** A number that takes as many bytes as it needs. */
  private static long number(ByteBuffer body) {
    int first = body.get() & 0xFF;
    return switch (first) {
      case 0xFC -> body.getChar();
      case 0xFD -> body.getChar() | (body.get() & 0xFFL) << 16;
      case 0xFE -> body.getLong();
      default -> first;
    };
  }

  private abstract static class Packets extends Framer {
    private final Direction direction;

    /** Whether this packet goes on with the one before, which was full. */
    boolean continues;

    @Nullable Command command;

    Packets(Direction direction) {
      this.direction = direction;
    }

    @Override
    final int headerLength() {
      return HEADER;
    }

    @Override
    final long begin() {
      int size = Integer.reverseBytes(header.getInt(0)) & FULL_PACKET;
      command = continues ? command : commandOf(header.get(3), size);
      int sequence = header.get(3) & 0xFF;
      // A server that is closing says so out of turn.
      Undecodable.unless(
          (command != null && (command.sequence < 0 || command.sequence == sequence))
              || (direction == TO_CLIENT
                  && size <= MAX_FAREWELL
                  && (command == null || !command.begun)));
      if (command != null) {
        command.sequence = (sequence + 1) & 0xFF;
        command.exchange.took(direction, HEADER + size);
      }
      return size;
    }

    @Override
    final void body(ByteBuffer body, long offset) {
      if (continues) {
        rest(body, offset);
      } else if (command != null && body.hasRemaining()) {
        packet(command, body.order(ByteOrder.LITTLE_ENDIAN), offset);
      }
    }

    @Override
    final void rest(ByteBuffer bytes, long offset) {
      if (command != null) {
        command.exchange.said(direction, bytes.slice(), offset + bytes.position());
      }
    }

    @Override
    void end() {
      continues = length == FULL_PACKET;
    }

    abstract @Nullable Command commandOf(int sequence, int size);

    abstract void packet(Command owner, ByteBuffer body, long offset);
  }

  private final class Client extends Packets {
    Client() {
      super(TO_SERVER);
    }

    @Override
    @Nullable Command commandOf(int sequence, int size) {
      if (sequence != 0 && !loggingIn) {
        return pending.peek();
      }
      Command begun = new Command(transcript.ask(start));
      begun.exchange.name(Protocol.MYSQL, "a part of a command");
      pending.add(begun);
      return begun;
    }

    @Override
    void packet(Command owner, ByteBuffer body, long offset) {
      if (loggingIn) {
        logIn(owner, body, offset);
      } else if (header.get(3) == 0) {
        command(owner, body, offset);
      } else if (owner.expected != Expected.LOGIN) {
        rest(body, offset);
      }
    }

    @Override
    void end() {
      super.end();
      if (command != null && !continues) {
        command.exchange.asked();
      }
    }

    private void logIn(Command login, ByteBuffer body, long offset) {
      loggingIn = false;
      int capabilities = body.getInt();
      hasAttributes = (capabilities & QUERY_ATTRIBUTES) != 0;
      name(login, "login", Exchange.Role.SETUP).expected = Expected.LOGIN;
      Undecodable.unless(length > FIXED_BYTES && (capabilities & COMPRESS) == 0);
      login.exchange.said(
          TO_SERVER, Bytes.terminated(body.position(FIXED_BYTES)), offset + FIXED_BYTES);
    }

    private void command(Command asked, ByteBuffer body, long offset) {
      int code = body.get();
      switch (code) {
        case QUERY -> {
          // With the capability, a query that has no attributes begins with these two counts.
          body.position(body.remaining() > 1 && body.getShort(1) == 0x0100 ? 3 : 1);
          asked.sql = Bytes.name(body);
          name(asked, asked.sql, Sql.roleOf(asked.sql));
        }
        case PREPARE -> {
          asked.sql = transcript.wantsContent() ? Bytes.text(body) : Bytes.name(body);
          name(asked, "prepare " + asked.sql, Exchange.Role.SETUP).expected = Expected.PREPARED;
        }
        case EXECUTE, FETCH -> execute(asked, code == FETCH, body, offset);
        case QUIT, CLOSE, LONG_DATA -> {
          if (code != QUIT) {
            int statement = body.getInt();
            statements.keySet().removeAll(code == CLOSE ? Set.of(statement) : Set.of());
          }
          name(
              asked,
              code == QUIT ? "quit" : code == CLOSE ? "close statement" : "long data",
              code == LONG_DATA ? Exchange.Role.WORK : Exchange.Role.PROBE);
          rest(body, offset);
          pending.removeLast().exchange.answered("", false);
          command = null;
          return;
        }
        case PING -> name(asked, "ping", Exchange.Role.PROBE);
        case CHANGE_USER -> {
          name(asked, "login", Exchange.Role.SETUP).expected = Expected.LOGIN;
          body.limit(1 + Bytes.terminated(body.duplicate()).limit());
        }
        case STATISTICS ->
            name(asked, "statistics", Exchange.Role.PROBE).expected = Expected.ONE_PACKET;
        case BINLOG_DUMP, BINLOG_DUMP_GTID -> {
          name(asked, "binary log", Exchange.Role.WORK).expected = Expected.ROWS;
          asked.exchange.pace(Exchange.Pace.MAY_WAIT);
        }
        default -> {
          name(asked, "command " + code, Exchange.Role.SETUP).expected =
              code == FIELD_LIST ? Expected.ROWS : Expected.RESULT;
          body.position(code == RESET ? body.limit() : 0);
        }
      }
      rest(body, offset);
    }

    /** Leaves the body at its values: only a statement's first execution has their types. */
    private void execute(Command asked, boolean fetches, ByteBuffer body, long offset) {
      int number = body.getInt();
      Statement statement =
          statements.getOrDefault(number, new Statement("prepared statement " + number, 0));
      name(asked, statement.sql, Sql.roleOf(statement.sql)).expected =
          fetches ? Expected.ROWS : Expected.RESULT;
      asked.exchange.meant(TO_SERVER, statement.sql + "\n", offset);
      if (fetches || statement.parameters == 0) {
        return;
      }
      body.position(body.position() + 5);
      long parameters = hasAttributes ? number(body) : statement.parameters;
      long at = offset + body.position();
      asked.exchange.said(TO_SERVER, Bytes.take(body, Math.toIntExact((parameters + 7) / 8)), at);
      for (long typed = body.get() == 0 ? 0 : parameters; typed > 0; typed--) {
        body.getShort();
        Bytes.take(body, hasAttributes ? Math.toIntExact(number(body)) : 0);
      }
    }

    private Command name(Command named, String name, Exchange.Role role) {
      named.exchange.name(Protocol.MYSQL, name);
      named.exchange.role(role);
      return named;
    }
  }

  private final class Server extends Packets {
    Server() {
      super(TO_CLIENT);
    }

    /**
     * An answer's first packet is number 1, so the marker after a statement's definitions is none.
     */
    @Override
    @Nullable Command commandOf(int sequence, int size) {
      Command next = pending.peek();
      return next != null && !next.begun && sequence != 1 && size == OLD_END_LENGTH ? null : next;
    }

    @Override
    void packet(Command owner, ByteBuffer body, long offset) {
      owner.begun = true;
      int lead = body.get(0) & 0xFF;
      boolean ends = lead == END && length < FULL_PACKET;
      if (lead == ERROR) {
        fail(owner, body, offset);
        return;
      }
      switch (owner.expected) {
        case LOGIN -> finishIf(lead == OK, owner);
        case ONE_PACKET -> finishIf(true, owner);
        case RESULT -> {
          if (lead == OK || ends) {
            endResult(owner, body, offset);
          } else if (lead != SEND_FILE) {
            owner.left = number(body);
            // MariaDB leaves out columns that the client knows.
            owner.expected =
                body.hasRemaining() && body.get() == 0 ? Expected.FIRST_ROW : Expected.COLUMNS;
          }
        }
        case PREPARED -> {
          Undecodable.unless(lead == OK && statements.size() < MAX_STATEMENTS);
          statements.put(body.getInt(1), new Statement(owner.sql, body.getChar(7)));
          owner.left = (long) body.getChar(5) + body.getChar(7);
          owner.expected = Expected.DEFINITIONS;
          finishIf(owner.left == 0, owner);
        }
        case DEFINITIONS -> finishIf(!ends && --owner.left == 0, owner);
        case COLUMNS -> owner.expected = --owner.left > 0 ? Expected.COLUMNS : Expected.FIRST_ROW;
        case FIRST_ROW, ROWS -> {
          boolean separates =
              owner.expected == Expected.FIRST_ROW
                  && ends
                  && length == OLD_END_LENGTH
                  && (body.getChar(3) & CURSOR) == 0;
          owner.expected = Expected.ROWS;
          if (!ends) {
            rest(body, offset);
          } else if (!separates) {
            endResult(owner, body, offset);
          }
        }
      }
    }

    private void endResult(Command owner, ByteBuffer body, long offset) {
      if (length == OLD_END_LENGTH) {
        body.position(3);
      } else {
        body.position(1);
        owner.exchange.meant(
            TO_CLIENT, "\naffected " + number(body) + ", id " + number(body), offset);
      }
      owner.expected = Expected.RESULT;
      finishIf((body.getChar() & MORE_RESULTS) == 0, owner);
    }

    private void fail(Command owner, ByteBuffer body, long offset) {
      int code = body.getChar(1);
      rest(body, offset);
      pending.remove();
      if (LEAVING.contains(code)) {
        owner.exchange.abandoned("ERROR " + code, true);
      } else {
        owner.exchange.answered("ERROR " + code, true);
      }
    }

    private void finishIf(boolean done, Command owner) {
      if (done) {
        pending.remove();
        owner.exchange.answered("OK", false);
      }
    }
  }
}
