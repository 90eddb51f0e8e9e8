package dev.shunt.analysis.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.analysis.protocol.Exchange.Pace;
import dev.shunt.core.request.LiveRequest;
import dev.shunt.core.request.RequestParser;
import dev.shunt.core.text.Frames;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs the decoders inside an agent, on a connection that is in use. Where none fits, a request is
 * what the client sends before it next hears something, and its name is its first line.
 */
public final class LiveParser implements RequestParser, Decoder.Transcript {
  private static final int MAX_TURN_NAME = 200;
  private static final Pattern TLS_RECORD = Pattern.compile("[\\x14-\\x17]\\x03[\\x01-\\x04]");

  /** A statement or a path that the decoder has not seen being declared. */
  private static final Pattern UNNAMED =
      Pattern.compile("prepared statement \\S+|an HTTP/2 request");

  private static final Pattern ENDS_TRANSACTION =
      Pattern.compile("Connection\\w*\\.(commit|rollback)\\(");

  private final Set<LiveRequest> touched = new LinkedHashSet<>();
  private long askedBytes;
  private long answeredBytes;
  private boolean midStream;
  private @Nullable Decoder decoder;
  private @Nullable LiveRequest turn;
  private boolean beginsTurn = true;
  private long requests;

  public LiveParser(boolean midStream) {
    this.midStream = midStream;
  }

  @Override
  public List<LiveRequest> asked(byte[] bytes) {
    touched.clear();
    if (decoder == null && beginsTurn) {
      recognise(bytes);
    }
    beginsTurn = false;
    decode(Direction.TO_SERVER, bytes, askedBytes);
    askedBytes += bytes.length;
    return List.copyOf(touched);
  }

  @Override
  public void answered(byte[] bytes) {
    beginsTurn = true;
    if (turn != null) {
      turn.isAnswered = true;
    }
    decode(Direction.TO_CLIENT, bytes, answeredBytes);
    answeredBytes += bytes.length;
  }

  @Override
  public Exchange ask(long offset) {
    LiveRequest request = new LiveRequest(++requests);
    request.end = offset;
    return new Entry(request);
  }

  @Override
  public Exchange announce(String name) {
    return new Entry(new LiveRequest(0));
  }

  @Override
  public boolean wantsContent() {
    return false;
  }

  private void recognise(byte[] bytes) {
    ByteBuffer first = ByteBuffer.wrap(bytes);
    Protocol protocol = Protocol.of(first, midStream);
    if (protocol != null) {
      decoder = protocol.decoder(first, this);
    } else if (!TLS_RECORD.matcher(Bytes.name(first)).lookingAt()) {
      LiveRequest begun = new LiveRequest(++requests);
      begun.name =
          new String(bytes, 0, Math.min(bytes.length, MAX_TURN_NAME), UTF_8)
              .lines()
              .findFirst()
              .orElse("");
      begun.isWhole = true;
      touched.add(begun);
      turn = begun;
    }
  }

  private void decode(Direction direction, byte[] bytes, long offset) {
    try {
      if (decoder != null) {
        decoder.next(direction, ByteBuffer.wrap(bytes), offset);
      }
    } catch (RuntimeException | LinkageError undecodable) {
      // The agent carries only a part of Netty, and the application's call must go on in any case.
      decoder = null;
      midStream = true;
    }
  }

  private final class Entry implements Exchange {
    private final LiveRequest request;

    Entry(LiveRequest request) {
      this.request = request;
    }

    @Override
    public void name(Protocol protocol, String name) {
      request.name = new String(name.getBytes(ISO_8859_1), UTF_8);
      request.isNamed = !UNNAMED.matcher(name).matches();
      if (!request.isNamed && !protocol.isHttp()) {
        nameByCaller();
      }
    }

    @Override
    public void role(Role role) {
      request.isWork = role == Role.WORK;
    }

    @Override
    public void pace(Pace pace) {}

    @Override
    public void took(Direction direction, long count) {
      if (direction == Direction.TO_CLIENT) {
        request.isAnswered = request.isWhole;
      } else if (!request.isWhole) {
        request.end += count;
        touched.add(request);
      }
    }

    @Override
    public void said(Direction direction, ByteBuffer bytes, long offset) {}

    @Override
    public void meant(Direction direction, String text, long offset) {}

    @Override
    public void asked() {
      took(Direction.TO_SERVER, 0);
      request.isWhole = true;
    }

    @Override
    public void answered(String status, boolean failed) {}

    @Override
    public void abandoned(String status, boolean byServer) {}

    /**
     * A pool that is older than the agent has prepared its COMMIT unseen, but JDBC's caller tells.
     */
    private void nameByCaller() {
      Matcher call = ENDS_TRANSACTION.matcher(String.join("\n", Frames.current()));
      if (call.find()) {
        request.name = call.group(1).toUpperCase(Locale.ROOT);
        request.isNamed = true;
      }
    }
  }
}
