package dev.shunt.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/**
 * A short conversation in each protocol, with requests that overlap. Its texts are one char for
 * each byte.
 */
final class Dialogues {
  /**
   * @param turns the client's first, and then by turns
   * @param requests each one's shape and status, as a decoder is to find them
   */
  record Dialogue(String protocol, List<String> turns, List<String> requests) {
    @Override
    public String toString() {
      return protocol;
    }
  }

  private Dialogues() {}

  static List<Dialogue> all() {
    return List.of(http(), grpc(), postgres(), mysql(), redis());
  }

  private static Dialogue http() {
    return new Dialogue(
        "HTTP/1.1",
        List.of(
            "GET /orders/17?full=1 HTTP/1.1\r\nHost: a\r\n\r\nHEAD /logo HTTP/1.1\r\n\r\nPOST /pay HTTP/1.1\r\nContent-Length: 4\r\n\r\nGET ",
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\nHTTP/1.1 404 No\r\nContent-Length: 9\r\n\r\n"
                + "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 402 Pay\r\nContent-Length: 2\r\n\r\nno"),
        List.of("GET /orders/? 200", "HEAD /logo 404", "POST /pay 402"));
  }

  private static Dialogue grpc() {
    DefaultHttp2HeadersEncoder client = new DefaultHttp2HeadersEncoder();
    DefaultHttp2HeadersEncoder server = new DefaultHttp2HeadersEncoder();
    Function<String, Http2Headers> call =
        path ->
            new DefaultHttp2Headers()
                .method("POST")
                .path(path)
                .add("content-type", "application/grpc");
    Function<String, Http2Headers> end =
        status -> new DefaultHttp2Headers().status("200").add("grpc-status", status);
    return new Dialogue(
        "gRPC",
        List.of(
            "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
                + frame(4, 0, 0, "")
                + headers(client, 1, 4, call.apply("/shop.Stock/Reserve"))
                + headers(client, 3, 4, call.apply("/shop.Stock/Count"))
                + frame(0, 1, 3, "\0\0\0\0\1b")
                + frame(0, 1, 1, "\0\0\0\0\1a"),
            frame(4, 0, 0, "")
                + headers(server, 3, 5, end.apply("0"))
                + frame(6, 0, 0, "12345678")
                + headers(server, 1, 5, end.apply("5"))),
        List.of("shop.Stock/Count OK", "shop.Stock/Reserve NOT_FOUND"));
  }

  private static Dialogue postgres() {
    String run = pg('B', "\0S_1\0\0\0\0\1\0\0\0\0017\0\0") + pg('E', "\0\0\0\0\0");
    String rows = pg('2', "") + pg('D', "\0\1\0\0\0\1a") + pg('C', "SELECT 1\0");
    return new Dialogue(
        "PostgreSQL",
        List.of(
            pg(' ', "\0\3\0\0user\0app\0\0").substring(1),
            pg('R', "\0\0\0\0") + pg('Z', "I"),
            pg('P', "S_1\0SELECT a FROM t WHERE id = $1\0\0\0") + run + pg('S', ""),
            pg('1', "") + rows + pg('Z', "I"),
            run + run + pg('S', "") + pg('Q', "DROP TABLE 'x'\0"),
            rows + rows + pg('Z', "I") + pg('E', "VERROR\0C42601\0\0") + pg('Z', "I")),
        List.of(
            "login OK",
            "SELECT a FROM t WHERE id = ? OK",
            "SELECT a FROM t WHERE id = ? OK",
            "SELECT a FROM t WHERE id = ? OK",
            "DROP TABLE ? ERROR 42601"));
  }

  private static Dialogue mysql() {
    String ok = "\0\0\0\2\0\0\0";
    return new Dialogue(
        "MySQL",
        List.of(
            packet(1, "\0\2\0\0\0\0\0\1!" + "\0".repeat(23) + "app\0\0"),
            packet(2, ok),
            packet(0, "\26UPDATE t SET a = 1"),
            packet(1, "\0\7\0\0\0\0\0\0\0\0\0\0"),
            packet(0, "\27\7\0\0\0\0\1\0\0\0") + packet(0, "\3SELECT 'b'") + packet(0, "\3SELEKT"),
            packet(1, ok)
                + packet(1, "\1")
                + packet(2, "\3def")
                + packet(3, "\1b")
                + packet(4, "\376" + ok.substring(1))
                + packet(1, "\377\50\4no")),
        List.of(
            "login OK",
            "prepare UPDATE t SET a = ? OK",
            "UPDATE t SET a = ? OK",
            "SELECT ? OK",
            "SELEKT ERROR 1064"));
  }

  private static Dialogue redis() {
    return new Dialogue(
        "Redis",
        List.of(
            Logins.redis("GET", "user:17")
                + Logins.redis("HGETALL", "cart")
                + Logins.redis("INCR", "name"),
            "$5\r\n-a\r\nb\r\n>2\r\n+push\r\n:1\r\n%1\r\n+a\r\n*2\r\n:1\r\n_\r\n-WRONGTYPE no\r\n"),
        List.of("GET user:? OK", "HGETALL cart OK", "INCR name WRONGTYPE"));
  }

  private static String headers(
      DefaultHttp2HeadersEncoder encoder, int stream, int flags, Http2Headers fields) {
    ByteBuf block = Unpooled.buffer();
    try {
      encoder.encodeHeaders(stream, fields, block);
    } catch (Http2Exception e) {
      throw new IllegalArgumentException(e);
    }
    return frame(1, flags, stream, block.toString(ISO_8859_1));
  }

  private static String frame(int type, int flags, int stream, String body) {
    return text(
            ByteBuffer.allocate(9)
                .putInt(body.length() << 8 | type)
                .put((byte) flags)
                .putInt(stream))
        + body;
  }

  private static String pg(char type, String body) {
    return type + text(ByteBuffer.allocate(4).putInt(4 + body.length())) + body;
  }

  private static String packet(int sequence, String body) {
    return text(ByteBuffer.allocate(4).putInt(Integer.reverseBytes(body.length() | sequence << 24)))
        + body;
  }

  private static String text(ByteBuffer bytes) {
    return ISO_8859_1.decode(bytes.flip()).toString();
  }
}
