package dev.shunt.core.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The table of the agents' options, from which they are parsed and {@code shunt help} is made. */
public enum Option {
  ENABLED("BOOL", "true", "false installs nothing"),
  PROCESSES("GLOB", "*", "Act only in JVMs whose name matches"),
  NAME("TEXT", "", "This process's name, else its rank, jar or main class; %p is its process id"),
  PORTS("LIST", "", "Handle only connections with these ports, such as 5432+9000-9100"),
  SKIP_PORTS("LIST", "", "Leave connections with these ports alone"),
  NIO("BOOL", "false", "Move Netty off its native transports, as io_uring and old releases need"),
  REDIRECT(
      "PORT:PATH",
      "",
      "Connect to this Unix socket in place of that port of this host; join rules with +"),
  LOG("off|error|warn|info|debug", "warn", "What to report; info reports each connection"),
  LOG_FILE("PATH", "", "Append the log to this file, not standard error; %p is the process id"),
  TRACE("DIR", "", "Record every call, in one file for each process"),
  PAYLOAD("SIZE|all", "1m", "The bytes that a trace keeps of each direction of a connection"),
  PLAINTEXT("BOOL", "false", "Let traces and the fault key contains= see inside TLS"),
  REQUESTS(
      "BOOL", "false", "Follow requests from the JVM's start, for faults that a test arms later"),
  TRACE_LIMIT("SIZE", "1g", "The size at which recording stops"),
  TRACE_ROLL("BOOL", "false", "Keep recording at trace-limit, and drop the oldest calls"),
  TRACE_FOR("DURATION", "", "Stop recording after this time"),
  PRINT("BOOL", "", "Print each call on standard error, as the dummy does unless it records"),
  SPLIT("BOOL", "false", "Run each gather or scatter as single calls"),
  CONNECT_RETRIES("N", "0", "Repeat a connect that fails at once with ECONNABORTED"),
  FAULTS("RULES|@FILE", "off", "Inject faults; 'shunt help faults' lists them"),
  SEED("N", "0", "Decides where the faults strike"),
  STRICT("BOOL", "false", "Fail the JVM if the agent cannot install, or a fault never fires"),
  PAIR("busy|always|never", "busy", "When the adapter looks for the peer's agent"),
  SPIN("DURATION", "100us", "The longest wait on a ring before sleeping"),
  BACKOFF("BOOL", "true", "false spins on every wait, even when that does not pay"),
  CONTACT("DURATION", "5ms", "How long the ring may carry a direction's writes after TCP's last"),
  RING("SIZE", "256k", "Each direction's ring; unless it is set, a bulk connection gets 4m"),
  MEMORY("SIZE", "256m", "The most that all of this process's rings may take"),
  SHM_DIR("PATH", "/dev/shm", "Where adapters meet; it should be a tmpfs"),
  GROUP("NAME", "", "Pair with the members of this Unix group who set it too, and trust them");

  /** Such as {@code shm-dir}. */
  public final String key;

  /** What its value looks like. */
  public final String form;

  /** Empty if it has none. */
  public final String defaultText;

  public final String meaning;

  Option(String form, String defaultText, String meaning) {
    this.key = name().toLowerCase(Locale.ROOT).replace('_', '-');
    this.form = form;
    this.defaultText = defaultText;
    this.meaning = meaning;
  }

  /** Such as {@code SHUNT_SHM_DIR} for {@code shm-dir}. */
  public static String variableOf(String key) {
    return Settings.VARIABLE_PREFIX + key.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  static List<String> keys() {
    List<String> keys = new ArrayList<>();
    for (Option option : values()) {
      keys.add(option.key);
    }
    return keys;
  }
}
