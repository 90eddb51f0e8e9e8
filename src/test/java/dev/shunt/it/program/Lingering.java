package dev.shunt.it.program;

import java.lang.management.ManagementFactory;
import java.nio.channels.SocketChannel;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** One end of a connection that stays open. After a line of input, it prints its JMX totals. */
public final class Lingering {
  private Lingering() {}

  public static void main(String[] args) throws Exception {
    try (SocketChannel channel = Wire.open(Integer.parseInt(args[0]), Wire.WARM_UP_ROUNDS)) {
      System.out.println("talked");
      Wire.awaitInputLine();
    }
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("dev.shunt:type=Adapter");
    while (!server.isRegistered(name)) {
      Thread.sleep(10);
    }
    for (String total :
        new String[] {
          "SavedNanos",
          "SpinCpuNanos",
          "Connections",
          "PairedConnections",
          "SentRingBytes",
          "SentTcpBytes"
        }) {
      System.out.println(total + " " + server.getAttribute(name, total));
    }
  }
}
