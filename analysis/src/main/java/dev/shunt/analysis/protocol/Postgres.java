package dev.shunt.analysis.protocol;

import static dev.shunt.analysis.protocol.Direction.TO_CLIENT;
import static dev.shunt.analysis.protocol.Direction.TO_SERVER;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's protocol 3. A request is a simple query or one execution of a statement. Its content
 * is the SQL, the parameters and the rows, since a driver changes how it sends them as a connection
 * warms up.
 */
final class Postgres implements Decoder {
  private static final int VERSION = 3;
  private static final int SPECIAL = 1234;
  private static final int CANCEL = 5678;
  private static final int MAX_STARTUP = 10_000;
  private static final int MAX_STATEMENTS = 2000;
  private static final int HEADER = 5;
  private static final int[] NONE = {};

  private static final class Statement {
    final String sql;
    final Exchange.Role role;
    int[] parameterTypes = NONE;
    int[] columnTypes = NONE;

    Statement(String sql) {
      this.sql = sql;
      this.role = Sql.roleOf(sql);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Portals are never compared.
  private record Portal(Statement statement, int[] formats) {}

  /** What the server owes: an answer, or with no exchange, the "ready" that follows a sync. */
  private static final class Debt {
    final @Nullable Exchange exchange;
    Portal portal = new Portal(new Statement(""), NONE);
    boolean endsAtReady;
    String status = "";
    boolean failed;

    Debt(@Nullable Exchange exchange) {
      this.exchange = exchange;
    }
  }

  private final Transcript transcript;
  private final Map<String, Statement> statements = new LinkedHashMap<>();
  private final Map<String, Portal> portals = new LinkedHashMap<>();
  private final Deque<Debt> debts = new ArrayDeque<>();
  private final Client client = new Client();
  private final Server server = new Server();
  private boolean starting;

  /** Whether the server's next byte says if it will encrypt. */
  private boolean negotiating;

  Postgres(Transcript transcript, boolean fromStart) {
    this.transcript = transcript;
    this.starting = fromStart;
  }

  static boolean opens(ByteBuffer first) {
    if (first.limit() < Long.BYTES) {
      return false;
    }
    int length = first.getInt(0);
    return first.getShort(4) == SPECIAL
        ? length == Long.BYTES || first.getShort(6) == CANCEL
        : first.getShort(4) == VERSION
            && first.getChar(6) < 10
            && length < MAX_STARTUP
            && Bytes.name(first).contains("user\0");
  }

  /** Whether the bytes are whole messages that end as a request does. */
  static boolean goesOn(ByteBuffer first) {
    int type = 0;
    int at = 0;
    while (at + HEADER <= first.limit()
        && "QPBDECSH".indexOf(first.get(at)) >= 0
        && first.getInt(at + 1) >= 4
        && first.getInt(at + 1) < first.limit()) {
      type = first.get(at);
      at += 1 + first.getInt(at + 1);
    }
    return at == first.limit()
        && (type == 'S' ? at > HEADER : type == 'Q' && first.get(at - 1) == 0);
  }

  @Override
  public void next(Direction direction, ByteBuffer bytes, long offset) {
    (direction == TO_SERVER ? client : server).next(bytes, offset);
  }

  private static <T> void remember(Map<String, T> known, String name, T value) {
    known.put(name, value);
    if (known.size() > MAX_STATEMENTS) {
      known.remove(known.keySet().iterator().next());
    }
  }

  private static String string(ByteBuffer body) {
    return Bytes.name(Bytes.terminated(body));
  }

  private static int[] numbers(ByteBuffer body, int size) {
    int[] numbers = new int[Math.min(body.getChar(), body.remaining())];
    Arrays.setAll(numbers, index -> size == Short.BYTES ? body.getShort() : body.getInt());
    return numbers;
  }

  private final class Client extends Framer {
    /** The execution that is being put together, and whether its SQL is in its content. */
    private @Nullable Debt building;

    private boolean hasSql;
    private @Nullable Exchange current;

    @Override
    int headerLength() {
      return starting ? Integer.BYTES : HEADER;
    }

    @Override
    long begin() {
      long length = header.getInt(headerLength() - Integer.BYTES) - (long) Integer.BYTES;
      int type = starting ? 0 : header.get(0);
      switch (type) {
        case 0, 'Q', 'F' -> {
          Undecodable.unless(starting || type != 0);
          sync(false);
          Debt debt = owe(type == 0 ? "login" : "a part of a query");
          debt.endsAtReady = true;
          current = debt.exchange;
        }
        case 'P', 'B', 'D', 'E' -> {
          if (building == null) {
            building = owe("a part of a statement");
            hasSql = false;
          }
          current = building.exchange;
        }
        case 'p', 'd', 'c', 'f' -> current = debts.isEmpty() ? null : debts.element().exchange;
        default -> {
          Undecodable.unless("SCHX".indexOf(type) >= 0);
          current = null;
        }
      }
      if (current != null) {
        current.took(TO_SERVER, header.position() + length);
      }
      return length;
    }

    @Override
    void body(ByteBuffer body, long offset) {
      Exchange exchange = current;
      if (exchange != null && starting) {
        start(exchange, body, offset);
      } else if (exchange != null) {
        switch (header.get(0)) {
          case 'Q' -> query(exchange, body, offset);
          case 'P' -> parse(exchange, body, offset);
          case 'B' -> bind(exchange, body, offset);
          case 'E' -> use(portals.get(string(body)), offset);
          case 'd', 'F' -> exchange.said(TO_SERVER, body, offset);
          default -> {}
        }
      }
    }

    @Override
    void rest(ByteBuffer bytes, long offset) {
      if (current != null) {
        current.said(TO_SERVER, bytes, offset);
      }
    }

    @Override
    void end() {
      int type = starting ? 0 : header.get(0);
      if (current != null && (type == 0 || type == 'Q' || type == 'F' || type == 'E')) {
        current.asked();
        building = null;
      } else if (type == 'S') {
        sync(true);
      }
      starting &= negotiating;
    }

    private Debt owe(String name) {
      Exchange exchange = transcript.ask(start);
      exchange.name(Protocol.POSTGRES, name);
      debts.add(new Debt(exchange));
      return debts.getLast();
    }

    /** A statement that is only described is answered by the "ready". */
    private void sync(boolean sent) {
      if (building != null && building.exchange != null) {
        building.exchange.role(Exchange.Role.PROBE);
        building.exchange.asked();
        building.endsAtReady = sent;
      } else if (sent) {
        Undecodable.unless(debts.size() < 1 << 18);
        debts.add(new Debt(null));
      }
      building = null;
    }

    private void start(Exchange exchange, ByteBuffer body, long offset) {
      negotiating = body.getShort(0) == SPECIAL;
      exchange.role(negotiating ? Exchange.Role.PROBE : Exchange.Role.SETUP);
      if (negotiating && body.getShort(2) == CANCEL) {
        exchange.name(Protocol.POSTGRES, "cancel");
        exchange.answered("", false);
      } else if (negotiating) {
        exchange.name(Protocol.POSTGRES, "request for encryption");
      } else {
        exchange.said(TO_SERVER, body, offset);
      }
    }

    private void query(Exchange exchange, ByteBuffer body, long offset) {
      ByteBuffer text = Bytes.terminated(body);
      name(exchange, new Statement(Bytes.name(text)));
      exchange.said(TO_SERVER, text, offset);
    }

    private void parse(Exchange exchange, ByteBuffer body, long offset) {
      String name = string(body);
      ByteBuffer text = Bytes.terminated(body);
      Statement statement =
          new Statement(transcript.wantsContent() ? Bytes.text(text) : Bytes.name(text));
      statement.parameterTypes = length > FIRST_PIECE ? NONE : numbers(body, Integer.BYTES);
      remember(statements, name, statement);
      Objects.requireNonNull(building).portal = new Portal(statement, NONE);
      name(exchange, statement);
      exchange.said(TO_SERVER, text, offset + name.length() + 1);
      hasSql = true;
    }

    private void bind(Exchange exchange, ByteBuffer body, long offset) {
      String portalName = string(body);
      String name = string(body);
      Statement statement = statements.get(name);
      statement = statement != null ? statement : new Statement("prepared statement " + name);
      int[] formats = numbers(body, Short.BYTES);
      use(new Portal(statement, NONE), offset);
      if (length > FIRST_PIECE) {
        exchange.said(TO_SERVER, body.slice(), offset + body.position());
      } else {
        PostgresValues.say(
            transcript.wantsContent() ? exchange : null,
            TO_SERVER,
            body,
            offset,
            statement.parameterTypes,
            formats);
        use(new Portal(statement, numbers(body, Short.BYTES)), offset);
      }
      remember(portals, portalName, Objects.requireNonNull(building).portal);
    }

    private void use(@Nullable Portal portal, long offset) {
      Exchange exchange = Objects.requireNonNull(current);
      if (portal == null) {
        exchange.name(Protocol.POSTGRES, "fetch");
        return;
      }
      Objects.requireNonNull(building).portal = portal;
      if (!hasSql) {
        name(exchange, portal.statement);
        exchange.meant(TO_SERVER, portal.statement.sql, offset);
        hasSql = true;
      }
    }

    private void name(Exchange exchange, Statement statement) {
      exchange.name(Protocol.POSTGRES, statement.sql.isBlank() ? "empty query" : statement.sql);
      exchange.role(statement.role);
    }
  }

  private final class Server extends Framer {
    /** Null if the message answers nothing that is known. */
    private @Nullable Debt debt;

    @Override
    int headerLength() {
      return negotiating ? 1 : HEADER;
    }

    @Override
    long begin() {
      int type = header.get(0);
      Undecodable.unless(negotiating || "123ACcDdEGHIKNnRSsTtVvWZ".indexOf(type) >= 0);
      // A server ignores a sync while it is copying.
      while (!debts.isEmpty() && debts.element().exchange == null && "12CDT".indexOf(type) >= 0) {
        debts.remove();
      }
      debt = debts.peek();
      if (!negotiating
          && (type == 'A' || (type == 'E' && (debt == null || debt.exchange == null)))) {
        debt = new Debt(transcript.announce(type == 'A' ? "notification" : "error"));
      }
      long length = negotiating ? 0 : header.getInt(1) - (long) Integer.BYTES;
      if (debt != null && debt.exchange != null) {
        debt.exchange.took(TO_CLIENT, header.position() + length);
      }
      return length;
    }

    @Override
    void body(ByteBuffer body, long offset) {
      Debt owed = debt;
      if (owed == null || owed.exchange == null || negotiating) {
        return;
      }
      Exchange exchange = owed.exchange;
      Statement statement = owed.portal.statement;
      switch (header.get(0)) {
        case 'T' -> statement.columnTypes = columnTypes(body);
        case 'D' -> {
          if (length > FIRST_PIECE) {
            exchange.said(TO_CLIENT, body, offset);
          } else if (transcript.wantsContent()) {
            PostgresValues.say(
                exchange, TO_CLIENT, body, offset, statement.columnTypes, owed.portal.formats);
          }
        }
        case 'C' -> {
          owed.status = "OK";
          exchange.said(TO_CLIENT, Bytes.terminated(body), offset);
        }
        case 'A' -> exchange.said(TO_CLIENT, body.slice(4, body.limit() - 4), offset + 4);
        case 'd', 'V' -> exchange.said(TO_CLIENT, body, offset);
        case 'G', 'W' -> exchange.pace(Exchange.Pace.MAY_WAIT);
        case 'E', 'N' -> complain(owed, exchange, body, offset);
        default -> {}
      }
    }

    @Override
    void rest(ByteBuffer bytes, long offset) {
      if (debt != null && debt.exchange != null) {
        debt.exchange.said(TO_CLIENT, bytes, offset);
      }
    }

    @Override
    void end() {
      int type = header.get(0);
      Debt owed = debt;
      if (negotiating || type == 'Z') {
        settleUpToReady();
        Undecodable.unless(!negotiating || type == 'N');
        negotiating = false;
      } else if (owed != null
          && (owed.status.startsWith("FATAL")
              || (!owed.endsAtReady && "ACEIs".indexOf(type) >= 0))) {
        debts.remove(owed);
        settle(owed, "OK");
      }
    }

    /** After an error, the server passes over all that comes before the sync. */
    private void settleUpToReady() {
      for (Debt next = debts.poll(); next != null; next = debts.poll()) {
        next.failed |= !next.endsAtReady;
        settle(next, next.endsAtReady ? "OK" : "skipped");
        if (next.endsAtReady || next.exchange == null) {
          return;
        }
      }
    }

    private void settle(Debt owed, String otherwise) {
      if (owed.exchange != null && owed.status.startsWith("FATAL 57")) {
        owed.exchange.abandoned(owed.status, true);
      } else if (owed.exchange != null) {
        owed.exchange.answered(owed.status.isEmpty() ? otherwise : owed.status, owed.failed);
      }
    }

    private void complain(Debt owed, Exchange exchange, ByteBuffer body, long offset) {
      String severity = "ERROR";
      while (body.hasRemaining() && body.get(body.position()) != 0) {
        int field = body.get();
        long at = offset + body.position();
        ByteBuffer value = Bytes.terminated(body);
        severity = field == 'V' ? Bytes.name(value) : severity;
        if (field == 'C' && header.get(0) == 'E') {
          owed.status = severity + " " + Bytes.name(value);
          owed.failed = true;
        }
        if (field == 'C' || field == 'M') {
          exchange.said(TO_CLIENT, value, at);
        }
      }
    }

    private int[] columnTypes(ByteBuffer body) {
      int[] types = new int[length > FIRST_PIECE ? 0 : Math.min(body.getChar(), body.remaining())];
      for (int i = 0; i < types.length; i++) {
        Bytes.terminated(body);
        types[i] = Bytes.take(body, 18).getInt(6);
      }
      return types;
    }
  }
}
