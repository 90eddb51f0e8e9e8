package dev.shunt.it.bugs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Makes one update through pgJDBC, with a socket timeout of a minute. */
public final class PostgresUpdate {
  private PostgresUpdate() {}

  public static void main(String[] args) throws IOException, SQLException {
    String url =
        "jdbc:postgresql://127.0.0.1:"
            + BlockingPeer.serve(PostgresUpdate::answer)
            + "/shop?user=shop&socketTimeout=60&sslmode=disable&gssEncMode=disable&preferQueryMode=simple&assumeMinServerVersion=9.4";
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      System.out.println(statement.executeUpdate("UPDATE stock SET count = 0"));
    }
  }

  private static void answer(Socket client) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    in.skipNBytes(in.readInt() - Integer.BYTES);
    send(client, "R\0\0\0\0", "Sserver_version\0" + "12.3\0", "ZI");
    while (in.read() == 'Q') {
      in.skipNBytes(in.readInt() - Integer.BYTES);
      send(client, "CUPDATE 1\0", "ZI");
    }
  }

  /** Each message is its type and its body. */
  private static void send(Socket client, String... messages) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(256);
    for (String message : messages) {
      bytes
          .put((byte) message.charAt(0))
          .putInt(message.length() + 3)
          .put(message.substring(1).getBytes(UTF_8));
    }
    client.getOutputStream().write(bytes.array(), 0, bytes.position());
  }
}
