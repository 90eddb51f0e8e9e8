package dev.shunt.core.os;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The TCP sockets of this network namespace, as {@code /proc} lists them. */
public final class TcpTable {
  /** One socket. */
  public record Row(int state, long unsent, long unread, String inode) {
    /** For one that has been reset, and so is no longer listed. */
    public static final Row GONE = new Row(0, 0, 0, "");

    public boolean isLike(Row other) {
      return state == other.state && unsent == other.unsent && unread == other.unread;
    }
  }

  private static final int INODE_COLUMN = 9;
  private static final int HEX = 16;

  private final Map<List<InetSocketAddress>, Row> byEndpoints = new HashMap<>();
  private final List<Row> rows = new ArrayList<>();

  private TcpTable() {}

  public static TcpTable read() throws IOException {
    TcpTable table = new TcpTable();
    for (String file : List.of("/proc/self/net/tcp", "/proc/self/net/tcp6")) {
      String[] lines = new File(file).exists() ? Proc.read(file).split("\n", -1) : new String[0];
      for (int i = 1; i < lines.length; i++) {
        table.add(lines[i]);
      }
    }
    return table;
  }

  public List<Row> rows() {
    return rows;
  }

  public @Nullable Row find(InetSocketAddress local, InetSocketAddress peer) {
    return byEndpoints.get(List.of(local, peer));
  }

  private void add(String line) throws IOException {
    List<Object> columns = Collections.list(new StringTokenizer(line));
    if (columns.size() > INODE_COLUMN) {
      String[] queues = columns.get(4).toString().split(":", -1);
      Row row =
          new Row(
              Integer.parseInt(columns.get(3).toString(), HEX),
              Long.parseLong(queues[0], HEX),
              Long.parseLong(queues[1], HEX),
              columns.get(INODE_COLUMN).toString());
      rows.add(row);
      byEndpoints.put(
          List.of(endpoint(columns.get(1).toString()), endpoint(columns.get(2).toString())), row);
    }
  }

  /** An address is printed as words in the machine's own order. */
  private static InetSocketAddress endpoint(String text) throws IOException {
    int colon = text.indexOf(':');
    ByteBuffer address = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < colon; at += 2 * Integer.BYTES) {
      address.putInt(Integer.parseUnsignedInt(text, at, at + 2 * Integer.BYTES, HEX));
    }
    return new InetSocketAddress(
        InetAddress.getByAddress(address.array()),
        Integer.parseInt(text.substring(colon + 1), HEX));
  }
}
