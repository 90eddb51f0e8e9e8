package dev.shunt.it.program;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds a socket's descriptor as native code might, where no hook sees it. */
public final class Unseen {
  private static final int INODE_COLUMN = 9;

  private Unseen() {}

  static FileDescriptor descriptorOf(Socket socket) throws Exception {
    String ports = ".*:%04X \\S+:%04X .*".formatted(socket.getLocalPort(), socket.getPort());
    List<String> rows = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/net/tcp")));
    if (Files.exists(Path.of("/proc/self/net/tcp6"))) {
      rows.addAll(Files.readAllLines(Path.of("/proc/self/net/tcp6")));
    }
    String row = rows.stream().filter(it -> it.matches(ports)).findFirst().orElseThrow();
    String link = "socket:[" + row.strip().split("\\s+", -1)[INODE_COLUMN] + "]";
    int number = 0;
    while (!linkOf(number).equals(link)) {
      number++;
    }
    return numbered(number);
  }

  public static FileDescriptor numbered(int number) throws ReflectiveOperationException {
    Field field = FileDescriptor.class.getDeclaredField("fd");
    field.setAccessible(true);
    FileDescriptor descriptor = new FileDescriptor();
    field.setInt(descriptor, number);
    return descriptor;
  }

  private static String linkOf(int number) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + number)).toString();
    } catch (IOException notOpen) {
      return "";
    }
  }
}
