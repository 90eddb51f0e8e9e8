package dev.shunt.it.hardship;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/**
 * A hard fault, and the real thing that it stands for: a firewall that drops packets, or a peer
 * that misbehaves where the trial is real.
 *
 * @param rule with {@code @N} for an offset after the warm-up
 * @param drops the directions that the firewall cuts, as the client sees them
 * @param whileBroken runs once the network has failed
 */
record Hardship(String name, String rule, String drops, Script whileBroken, Script onceHealed) {
  interface Script {
    void run(Trial trial) throws Exception;
  }

  private static final long ALL = Long.MAX_VALUE;

  /** More than the kernel buffers on loopback. */
  private static final int FLOOD = 12 << 20;

  private static final int LATE_MILLIS = 60;
  private static final Script NOTHING = trial -> {};

  static List<Hardship> all() {
    List<Hardship> all = new ArrayList<>(endings());
    all.addAll(silentInput());
    all.addAll(silentOutput());
    all.addAll(slowness());
    return all;
  }

  private static List<Hardship> endings() {
    Script writesUntilItFails =
        trial -> {
          trial.finish(trial.beginWrite(7));
          trial.peerGets(7);
          if (trial.real) {
            trial.peer.close();
          }
          trial.finish(
              trial.begin(
                  () -> {
                    for (int i = 0; i < 1000; i++) {
                      trial.client.write(trial.next(1));
                      Thread.sleep(20);
                    }
                  }));
        };
    return List.of(
        byPeer(
            "reset of a read",
            "reset:direction=in:after=@7",
            trial -> {
              trial.peerSends(trial.real ? 7 : 50);
              trial.clientGets(7);
              if (trial.real) {
                trial.peerResets();
              }
              trial.clientGets(ALL);
              trial.finish(trial.beginWrite(1));
            }),
        byPeer(
            "reset after a write",
            "reset:direction=out:after=@7",
            trial -> {
              trial.finish(trial.beginWrite(7));
              trial.peerGets(7);
              if (trial.real) {
                trial.peerResets();
              }
              trial.clientGets(ALL);
            }),
        byPeer(
            "end of input",
            "eof:after=@7",
            trial -> {
              trial.peerSends(trial.real ? 7 : 50);
              if (trial.real) {
                trial.peer.shutdownOutput();
              }
              trial.clientGets(ALL);
              trial.finish(trial.beginWrite(5));
              trial.client.close();
              trial.peerGets(ALL);
            }),
        byPeer("end of output", "eof:direction=out:after=@7", writesUntilItFails),
        byPeer("broken pipe", "write-error:after=@7", writesUntilItFails));
  }

  private static List<Hardship> silentInput() {
    Script getsTheRest = trial -> trial.clientGets(ALL);
    return List.of(
        stall(
            "bytes and an end",
            "in",
            trial -> {
              trial.peerSends(50);
              trial.peer.shutdownOutput();
              trial.watchClient();
            },
            getsTheRest),
        stall(
            "a reset",
            "in",
            trial -> {
              trial.peerResets();
              trial.watchClient();
              trial.finish(trial.beginWrite(5));
              trial.finish(trial.beginWrite(5));
              trial.watchClient();
            },
            getsTheRest),
        stall(
            "a hang-up",
            "in",
            trial -> {
              trial.client.shutdownOutput();
              trial.peerGets(ALL);
              trial.peer.close();
              trial.watchClient();
            },
            getsTheRest),
        new Hardship(
            "stall in before an end that has come",
            "stall:after=@7",
            "",
            trial -> {
              trial.peerSends(trial.real ? 7 : 50);
              if (!trial.real) {
                trial.peer.shutdownOutput();
              }
              trial.clientGets(7);
              trial.watchClient();
            },
            trial -> {
              if (trial.real) {
                trial.peerSends(43);
                trial.peer.shutdownOutput();
              }
              trial.clientGets(ALL);
            }),
        stall(
            "a request",
            "both",
            trial -> {
              trial.finish(trial.beginWrite(5));
              trial.peerSends(9);
              trial.watchClient();
              trial.watchPeer();
            },
            trial -> {
              trial.peerGets(5);
              trial.clientGets(9);
            }));
  }

  private static List<Hardship> silentOutput() {
    Map<Trial, Future<?>> floods = new ConcurrentHashMap<>();
    return List.of(
        stall(
            "a flood",
            "out",
            trial -> {
              floods.put(trial, trial.beginWrite(FLOOD));
              trial.watch(floods.get(trial));
              trial.watchPeer();
            },
            trial -> {
              trial.finish(floods.get(trial));
              trial.peerGets(FLOOD);
            }),
        stall(
            "a file",
            "out",
            trial -> {
              Path file =
                  Files.write(Files.createTempFile(Path.of(""), "sent", ""), trial.next(3000));
              trial.finish(trial.begin(() -> trial.client.send(file)));
              trial.finish(trial.beginWrite(5));
              trial.watchPeer();
            },
            trial -> trial.peerGets(3005)),
        leaving("a shutdown", trial -> trial.client.shutdownOutput()),
        leaving("a close", trial -> trial.client.close()),
        stall(
            "a reset",
            "out",
            trial -> {
              trial.finish(trial.beginWrite(5));
              trial.peerResets();
              trial.clientGets(ALL);
              trial.finish(trial.beginWrite(5));
            },
            NOTHING));
  }

  private static List<Hardship> slowness() {
    return List.of(
        byPeer(
            "latency",
            "latency:time=" + LATE_MILLIS + "ms",
            trial -> {
              for (boolean ends : List.of(false, true)) {
                long start = System.nanoTime();
                Thread.sleep(trial.real ? LATE_MILLIS : 0);
                if (ends) {
                  trial.peer.shutdownOutput();
                } else {
                  trial.peerSends(5);
                }
                trial.clientGets(ends ? ALL : 5);
                trial.log.add(
                    System.nanoTime() - start < LATE_MILLIS * 1_000_000 ? "early" : "late");
              }
            }),
        byPeer(
            "slow input",
            "bandwidth:direction=in:limit=10000",
            trial -> {
              for (int i = 0; i < 20; i++) {
                trial.peerSends(200);
                Thread.sleep(trial.real ? 20 : 0);
              }
              trial.peer.shutdownOutput();
              trial.clientGets(ALL);
            }),
        new Hardship(
            "slow output",
            "bandwidth:direction=out:limit=1000",
            "out",
            trial -> trial.finish(trial.beginWrite(40_000)),
            trial -> trial.peerGets(40_000)));
  }

  private static Hardship leaving(String name, Script leave) {
    return stall(
        name,
        "out",
        trial -> {
          trial.finish(trial.beginWrite(5));
          trial.finish(trial.begin(() -> leave.run(trial)));
          trial.watchPeer();
        },
        trial -> trial.peerGets(ALL));
  }

  private static Hardship stall(
      String name, String direction, Script whileBroken, Script onceHealed) {
    return new Hardship(
        "stall " + direction + " with " + name,
        "stall:after=@0:direction=" + direction,
        direction,
        whileBroken,
        onceHealed);
  }

  private static Hardship byPeer(String name, String rule, Script script) {
    return new Hardship(name, rule, "", script, NOTHING);
  }
}
