package dev.shunt.it.hardship;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Puts an open connection and a new one of each API through each outage, or with {@code real}
 * through the real thing. Like {@link Hardships}, it must have a network namespace of its own.
 */
public final class Outages {
  private static final List<String> APIS =
      List.of("socket", "blocking", "selector", "asynchronous", "epoll");

  /**
   * @param firewall what happens to packets, where P stands for the servers' ports
   */
  private record Outage(
      String rule,
      List<String> firewall,
      Hardship.Script whileBroken,
      Hardship.Script onceHealed) {}

  private static final Hardship.Script BOTH_SEND =
      trial -> {
        trial.finish(trial.beginWrite(5));
        trial.peerSends(9);
        trial.watchClient();
        trial.watchPeer();
      };

  private static final List<Outage> ALL =
      List.of(
          new Outage(
              "down",
              List.of("tcp dport P reject with tcp reset"),
              trial -> {
                if (trial.real) {
                  trial.peerResets();
                }
                trial.clientGets(1);
              },
              trial -> {}),
          new Outage(
              "blackhole",
              List.of("tcp dport P drop", "tcp sport P drop"),
              BOTH_SEND,
              trial -> {
                trial.peerGets(5);
                trial.clientGets(9);
              }),
          new Outage(
              "partition:host=127.0.0.1:direction=out",
              List.of("tcp dport P drop"),
              BOTH_SEND,
              trial -> trial.peerGets(5)),
          new Outage(
              "partition:host=127.0.0.1:direction=in",
              List.of("tcp sport P drop"),
              BOTH_SEND,
              trial -> trial.clientGets(9)));

  private Outages() {}

  public static void main(String[] args) throws Exception {
    for (Outage outage : ALL) {
      endure(outage, args[0].equals("real"));
    }
    System.exit(0);
  }

  private static void endure(Outage outage, boolean real) throws Exception {
    List<Trial> open = new ArrayList<>();
    List<Trial> fresh = new ArrayList<>();
    for (String api : APIS) {
      Trial trial = new Trial(api, real);
      trial.connect();
      trial.warmUp();
      open.add(trial);
      fresh.add(new Trial(api, real));
    }
    List<String> ports =
        Stream.concat(open.stream(), fresh.stream()).map(trial -> "" + trial.port()).toList();
    Trial.Step heal = () -> Hardships.shell("nft delete table inet hardship");
    if (real) {
      // The last acknowledgements must get through.
      Thread.sleep(300);
      Hardships.firewall(
          outage.firewall.stream()
              .map(rule -> rule.replace("P", "{ " + String.join(", ", ports) + " }")));
    } else {
      heal = Hardships.inject(List.of(outage.rule + ":port=" + String.join("+", ports)));
    }
    List<Future<?>> connects =
        fresh.stream().<Future<?>>map(trial -> trial.begin(trial::connect)).toList();
    runAll(open, outage.whileBroken);
    boolean refuses = outage.rule.equals("down");
    runAll(
        fresh,
        trial -> {
          Future<?> connect = connects.get(fresh.indexOf(trial));
          if (refuses) {
            trial.finish(connect);
          } else {
            trial.watch(connect);
          }
        });
    heal.run();
    runAll(open, outage.onceHealed);
    runAll(
        fresh,
        trial -> {
          if (!refuses) {
            trial.finish(connects.get(fresh.indexOf(trial)));
            trial.warmUp();
          }
        });
    for (int i = 0; i < APIS.size(); i++) {
      Hardships.print(outage.rule + ", open " + APIS.get(i), open.get(i));
      Hardships.print(outage.rule + ", new " + APIS.get(i), fresh.get(i));
    }
  }

  private static void runAll(List<Trial> trials, Hardship.Script script) throws Exception {
    Hardships.finish(trials.stream().map(trial -> trial.begin(() -> script.run(trial))).toList());
  }
}
