package dev.shunt.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Messages that hold a secret, as clients and servers send them. One character is one byte. */
final class Logins {
  /**
   * @param before what the sender has said in earlier turns
   * @param kept a part of the message that is no secret
   */
  record Login(String name, List<String> before, String message, String kept) {}

  private Logins() {}

  static List<Login> with(String secret) {
    List<Login> all = new ArrayList<>();
    for (String header :
        List.of(
            "Authorization: Bearer %s",
            "authorization:Basic %s",
            "Proxy-Authorization: Digest a=\"b\", c=\"%s\"",
            "Cookie: a=\"b\"; id=%s",
            "Set-Cookie: id=%s; Path=/",
            "X-API-Key: %s",
            "x-goog-api-key:\t%s",
            "X-Auth-Key: %s",
            "X-Amz-Security-Token: %s",
            "X-Other: eyJhbGci%s")) {
      all.add(
          one(
              header,
              "GET / HTTP/1.1\r\n" + header.formatted(secret) + "\r\nHost: kept\r\n\r\n",
              "Host: kept"));
    }
    for (String text :
        List.of(
            "GET /a?access_token=%s&b=kept HTTP/1.1\r\n",
            "GET /a?key=%s kept\r\n",
            "GET /a?next=%%2Fb%%3Ftoken%%3D%s&kept",
            "GET http://user:%s@kept/ HTTP/1.1\r\n",
            "user=kept&password=%s",
            "kept=1&user%%5Bpassword%%5D=%s",
            "--b\r\nContent-Disposition: form-data; name=\"password\"\r\nContent-Length: 9\r\n\r\n%s\r\n--kept",
            "{\"password\":\"a \\\"b\\\" %s\",\"user\":\"kept\"}",
            "{\n  \"clientSecret\" :\n  \"%s\", \"kept\": 1}",
            "{\"body\":\"{\\\"token\\\":\\\"a\\\\\\\" %s\\\"}\",\"kept\":1}",
            "{\"credentials\":{\"a\":[\"}\",\"%s\"]},\"kept\":1}",
            "{\"pass\":%s,\"kept\":1}",
            "<login><Password>%s</Password><kept/>",
            "ALTER ROLE kept PASSWORD 'it''s %s'",
            "CREATE USER kept IDENTIFIED BY '%s'",
            "auth %s\r\nGET kept\r\n",
            "HELLO 3 AUTH default %s\r\nGET kept\r\n",
            "a1 AUTHENTICATE PLAIN %s\r\na2 kept\r\n",
            "<auth mechanism='PLAIN'>%s</auth><kept/>",
            "c=biws,r=keptkeptkeptkept,p=%s",
            "username=\"kept\",response=%s,qop=auth",
            "n,,\1auth=Bearer %s\1\1kept")) {
      all.add(one(text, text.formatted(secret), "kept"));
    }
    all.add(one("Redis", redis("AUTH", secret) + redis("GET", "kept"), "kept"));
    all.add(one("Redis user", redis("auth", "user", "a b\r\n" + secret), "auth"));
    all.add(one("Redis 3", redis("HELLO", "3", "AUTH", "user", secret, "SETNAME", "kept"), "kept"));
    all.add(one("Redis config", redis("CONFIG", "SET", "requirepass", secret), "requirepass"));
    all.add(one("Redis ACL", redis("ACL", "SETUSER", "u", "on", "~*", ">" + secret), "SETUSER"));
    all.add(
        new Login(
            "PostgreSQL",
            List.of("\0\0\0\20\0\3\0\0user\0u\0\0"),
            "p" + sized(secret + "\0", 4) + "Q" + sized("kept\0", 4),
            "kept"));
    String greeted = "\u008f\u00a2\177\1\0\0\0\1!" + "\0".repeat(23) + "kept\0";
    all.add(one("MySQL", packet(1, greeted + (char) secret.length() + secret + "db\0"), "kept"));
    all.add(
        new Login(
            "MySQL in clear",
            List.of(packet(1, greeted + "\0")),
            packet(3, secret + "\0") + packet(0, "\3kept"),
            "kept"));
    all.add(
        new Login(
            "MySQL's other user",
            List.of(packet(1, greeted + "\0")),
            packet(0, "\21kept\0" + (char) secret.length() + secret),
            "\\x11kept"));
    String plain = "\0kept\0" + secret;
    all.add(
        new Login(
            "Kafka",
            List.of(sized("\0\21\0\1\0\0\0\1\0\1c\0\5PLAIN", 0)),
            sized("\0$\0\1\0\0\0\2\0\1c" + sized(plain, 0), 0),
            "\\x01c"));
    all.add(one("AMQP", "\5PLAIN" + sized(plain, 0) + "\5en_US", "en_US"));
    all.add(one("AMQPLAIN", "\10PASSWORDS" + sized(secret, 0) + "\5en_US", "en_US"));
    all.add(one("Cassandra", "\4\0\0\0\17" + sized(sized(plain, 0), 0), "\\x0f"));
    all.add(
        new Login(
            "SMTP",
            List.of("AUTH LOGIN\r\n", "dXNlcg==\r\n"),
            secret + "\r\nMAIL kept\r\n",
            "kept"));
    String value = (char) secret.length() + secret;
    all.add(one("HTTP/2", headers("\u0083D\5/kept\17\10" + value), "/kept"));
    all.add(one("HTTP/2 by name", headers("\u0083@\11x-api-key" + value + "D\5/kept"), "/kept"));
    all.add(
        one(
            "HTTP/2 coded",
            headers("\u0083A" + (char) (0x80 | secret.length()) + secret + "D\5/kept"),
            "/kept"));
    return all;
  }

  private static Login one(String name, String message, String kept) {
    return new Login(name, List.of(), message, kept);
  }

  static String redis(String... words) {
    return Arrays.stream(words)
        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
        .collect(Collectors.joining("", "*" + words.length + "\r\n", ""));
  }

  static String sized(String body, int more) {
    return "\0\0\0" + (char) (body.length() + more) + body;
  }

  private static String packet(int number, String body) {
    return (char) body.length() + "\0\0" + (char) number + body;
  }

  private static String headers(String block) {
    return "\0\0" + (char) block.length() + "\1\4\0\0\0\3" + block;
  }
}
