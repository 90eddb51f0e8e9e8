package dev.shunt.it.program;

import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.util.TimeZone;
import java.util.logging.LogManager;
import javax.management.MBeanServerFactory;

/** Makes settings that the JDK reads once, as late as it could without an agent. */
public final class LateSettings {
  public static final class Logging extends LogManager {}

  private LateSettings() {}

  public static void main(String[] args) throws Exception {
    System.setProperty("java.net.preferIPv4Stack", "true");
    try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.INET6)) {
      System.out.println("IPv6");
    } catch (UnsupportedOperationException switchedOff) {
      System.out.println("no IPv6");
    }
    Talk.bothEnds(Wire.WARM_UP_ROUNDS).close();

    MBeanServerFactory.createMBeanServer();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("shunt")) {
        thread.join();
      }
    }
    System.setProperty("java.util.logging.manager", Logging.class.getName());
    System.setProperty("user.timezone", "Asia/Kathmandu");
    System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    System.out.println(TimeZone.getDefault().getID());
  }
}
