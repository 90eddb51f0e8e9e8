package dev.shunt.it.hardship;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts each named API through every hard fault, or with {@code real} through the real things, and
 * prints what the ends saw. It changes the firewall, so it must have a network namespace of its
 * own.
 */
public final class Hardships {
  private record Entry(String title, Hardship hardship, Trial trial) {}

  private Hardships() {}

  public static void main(String[] args) throws Exception {
    boolean real = args[0].equals("real");
    List<String> apis = List.of(args[2].split(",", -1));
    if (args[1].equals("converse")) {
      converse(real, apis);
    } else {
      connect(real, apis, args[1]);
    }
    // This closes what is still open.
    System.exit(0);
  }

  /**
   * All trials run at once, and wait for each other before the network fails and before it heals.
   */
  private static void converse(boolean real, List<String> apis) throws Exception {
    List<Entry> entries = new ArrayList<>();
    List<String> rules = new ArrayList<>();
    for (String api : apis) {
      for (Hardship hardship : Hardship.all()) {
        entries.add(new Entry(api + ", " + hardship.name(), hardship, new Trial(api, real)));
        rules.add(
            Pattern.compile("@(\\d+)")
                    .matcher(hardship.rule())
                    .replaceAll(offset -> "" + (Trial.WARM + Integer.parseInt(offset.group(1))))
                + (":connection=d" + entries.size()));
      }
    }
    Trial.Step heal = real ? () -> shell("nft delete table inet hardship") : inject(rules);
    List<Future<?>> warming = new ArrayList<>();
    for (Entry entry : entries) {
      entry.trial.connect();
      warming.add(entry.trial.begin(entry.trial::warmUp));
    }
    finish(warming);
    if (real) {
      // The last acknowledgements must get through.
      Thread.sleep(300);
      firewall(entries.stream().flatMap(Hardships::drops));
    }
    finish(
        entries.stream()
            .map(entry -> entry.trial.begin(() -> entry.hardship.whileBroken().run(entry.trial)))
            .toList());
    heal.run();
    finish(
        entries.stream()
            .map(entry -> entry.trial.begin(() -> entry.hardship.onceHealed().run(entry.trial)))
            .toList());
    entries.forEach(entry -> print(entry.title, entry.trial));
  }

  private static void connect(boolean real, List<String> apis, String kind) throws Exception {
    Map<String, Trial> trials = new LinkedHashMap<>();
    List<String> rules = new ArrayList<>();
    for (String api : apis) {

      Trial trial = new Trial(api, real);
      trials.put(api, trial);
      rules.add(
          real
              ? "tcp dport "
                  + trial.port()
                  + (kind.endsWith("refused") ? " reject with tcp reset" : " drop")
              : kind + ":port=" + trial.port());
    }
    if (real) {
      shell("echo 1 > /proc/sys/net/ipv4/tcp_syn_retries");
      firewall(rules.stream());
    } else {
      inject(rules);
    }
    List<Future<?>> connects =
        trials.values().stream().<Future<?>>map(trial -> trial.begin(trial::connect)).toList();
    while (real && kind.endsWith("aborted") && !connects.stream().allMatch(Future::isDone)) {
      shell("ss -K state syn-sent >/dev/null 2>&1; sleep 0.05");
    }
    Iterator<Future<?>> next = connects.iterator();
    trials.forEach(
        (title, trial) -> {
          trial.finish(next.next());
          print(title, trial);
        });
  }

  private static Stream<String> drops(Entry entry) {
    String drops = entry.hardship.drops();
    return Stream.of(
            drops.matches("in|both") ? "sport" : "", drops.matches("out|both") ? "dport" : "")
        .filter(port -> !port.isEmpty())
        .map(port -> "tcp " + port + " " + entry.trial.port() + " drop");
  }

  /** Packets are lost as they arrive, so their sender hears nothing of it. */
  static void firewall(Stream<String> rules) throws Exception {
    shell(
        rules.collect(
            Collectors.joining(
                "; ",
                "nft 'table inet hardship { chain lost { type filter hook input priority 0; ",
                "; }; }'")));
  }

  /** Through the JUnit extension's way into the agent. Returns the step that lifts the rules. */
  static Trial.Step inject(List<String> rules) throws ReflectiveOperationException {
    Object agent = Class.forName("dev.shunt.agent.launch.Launcher").getMethod("agent").invoke(null);
    Object injection =
        agent
            .getClass()
            .getMethod("inject", String.class, long.class, String.class)
            .invoke(agent, String.join("\n", rules), 1, null);
    return () -> injection.getClass().getMethod("lift").invoke(injection);
  }

  static void shell(String script) throws Exception {
    if (new ProcessBuilder("sh", "-c", "PATH=$PATH:/usr/sbin; " + script)
            .inheritIO()
            .start()
            .waitFor()
        != 0) {
      throw new IllegalStateException("failed: " + script);
    }
  }

  static void finish(List<? extends Future<?>> steps) throws Exception {
    for (Future<?> step : steps) {
      step.get();
    }
  }

  static void print(String title, Trial trial) {
    System.out.println(
        title + ": " + String.join("; ", trial.log) + (trial.client.hasSpun() ? "; spun" : ""));
  }
}
