package dev.shunt.core.shm.pairing;

import java.util.Locale;

/** Why a connection does not use a ring. Status files hold the position, so add only at the end. */
public enum TcpReason {
  NOT_BUSY("it has not been busy enough to pair", "none is needed; pair=always pairs at once"),
  NO_ANSWER(
      "the peer has neither agent nor library, is another user, does not share shm-dir, is behind NAT or a proxy, or is not busy",
      "start both with the adapter, or one that is no JVM with LD_PRELOAD=libshunt.so, as one user or with one group option, and with one shm-dir"),
  REMOTE_PEER("the peer is on another host", "none: only one host's processes share memory"),
  NO_ROOM(
      "one end has reached its memory option or is near its cgroup's limit, or shm-dir is too full",
      "raise memory or that limit, lower ring, or enlarge shm-dir"),
  OTHER_VERSION(
      "the peer's agent lays out shared memory differently", "use one release at both ends"),
  ASYNCHRONOUS(
      "an asynchronous channel has no thread that could watch a ring",
      "use a selector or blocking calls, such as Tomcat's NIO connector"),
  PAIR_NEVER("pair=never is set", "remove it"),
  NO_SHM_DIR("shm-dir cannot be used", "see the agent's warning"),
  UNSUPPORTED_JVM("this platform or JDK is not supported", "see the agent's warning"),
  CLOSED("it ended while pairing", "none"),
  AMBIGUOUS_ADDRESS(
      "the socket that mirrors its endpoints could not be shown to be its peer",
      "connect directly, through no proxy and to a port that no NAT rule changes"),
  HEAP_FULL("the JVM's heap was full when it needed some", "none: new connections pair again"),
  SPLICED("the kernel splices its bytes, which takes no copy at all", "none is needed"),
  REDIRECTED("it goes to the server's Unix socket, as the redirect option says", "none is needed"),
  IDLE("it has given its memory back while idle", "none: it pairs again once it is busy"),
  DESCRIPTOR_TAKEN(
      "the application has got hold of its descriptor, and may use it natively", "none"),
  DAMAGED("its shared memory was overwritten while it paired", "none: new connections pair again"),
  NOT_PAYING(
      "it has paired, but spinning does not pay: its waits are long, the cores are busy, or it sends files",
      "none: the ring would not make it faster"),
  NEEDS_TCP("its first bytes showed that redirect would break it", "see the agent's warning");

  public final String sentence;
  public final String remedy;

  TcpReason(String sentence, String remedy) {
    this.sentence = sentence;
    this.remedy = remedy;
  }

  /** Such as {@code not-busy}. */
  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String describe() {
    return code() + " (" + sentence + ")";
  }
}
