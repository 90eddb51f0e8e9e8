package dev.shunt.apps.kafka;

import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** One KRaft node, both broker and controller, which runs until the JVM exits. */
public final class Node {
  private Node() {}

  /**
   * Keeps its data in the working directory, prints {@code port N}, and ends at a line of input.
   */
  public static void main(String[] args) throws Exception {
    System.out.println("port " + start(Path.of("").toAbsolutePath(), Map.of()));
    System.in.read();
    System.exit(0);
  }

  /** Returns the broker's port once the topic exists. */
  static int start(Path directory, Map<String, String> extraSettings)
      throws IOException, ExecutionException, InterruptedException {
    try (Socket broker = reservePort();
        Socket controller = reservePort()) {
      Path settings = directory.resolve("server.properties");
      try (Writer out = Files.newBufferedWriter(settings)) {
        Properties all = settings(directory, broker.getLocalPort(), controller.getLocalPort());
        all.putAll(extraSettings);
        all.store(out, null);
      }
      format(settings.toString());
      new Thread(() -> Kafka.main(new String[] {settings.toString()}), "kafka").start();
      try (Admin admin = Admin.create(Topic.clientSettings(broker.getLocalPort()))) {
        admin.createTopics(List.of(new NewTopic(Topic.NAME, 1, (short) 1))).all().get();
      }
      return broker.getLocalPort();
    }
  }

  /** Kafka needs its ports in advance. It can listen on one held so, which nobody else is given. */
  private static Socket reservePort() throws IOException {
    Socket holder = new Socket();
    holder.setReuseAddress(true);
    holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return holder;
  }

  private static Properties settings(Path directory, int brokerPort, int controllerPort) {
    String broker = Topic.HOST + ":" + brokerPort;
    String controller = Topic.HOST + ":" + controllerPort;
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("log.dirs", directory.resolve("kafka-data").toString());
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    return settings;
  }

  private static void format(String settings) throws IOException {
    String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + settings};
    if (StorageTool.execute(command, System.err) != 0) {
      throw new IOException("cannot format the storage that " + settings + " names");
    }
  }
}
