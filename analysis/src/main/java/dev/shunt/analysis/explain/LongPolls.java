package dev.shunt.analysis.explain;

import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Peer;
import dev.shunt.core.text.Frames;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises requests that are meant to wait. */
final class LongPolls {
  /** In a request's first bytes. */
  private static final Pattern COMMANDS =
      Pattern.compile(
          "(?i)\\b(b[lrz]m?pop\\w*|blmove|xread\\w*|[ps]?subscribe|listen|watch|wait|(long\\W?)?poll\\w*|events)\\b");

  /** In the name of a method through which a thread waits. */
  private static final Pattern METHODS =
      Pattern.compile(
          "(?i)\\.(b[lrz]m?pop\\w*|blmove|xread\\w*|[ps]?subscribe\\w*|\\w*poll|watch\\w*|listen\\w*|getNotifications|accept)\\(");

  /** Requests that differ only in their numbers are of one kind. */
  record Kind(Peer peer, String head) {}

  /** A poll is renewed within so long of its answer. */
  private static final long RENEWAL = 500_000_000;

  private static final int MAX_KINDS = 1000;

  private final Run run;
  private final Map<Kind, Exchange> lastLong = new HashMap<>();
  private final Set<Kind> renewed = new HashSet<>();

  LongPolls(Run run) {
    this.run = run;
  }

  static boolean namesOne(List<String> stack) {
    return stack.stream().anyMatch(frame -> !Frames.isJdks(frame) && METHODS.matcher(frame).find());
  }

  Kind kindOf(Exchange exchange) {
    String head = new String(exchange.head(), StandardCharsets.ISO_8859_1);
    return new Kind(run.exchanges.on(exchange.socket()).peer(), head.replaceAll("\\d+", "0"));
  }

  /** Takes an exchange that was slow, or that is still open. */
  void note(Exchange exchange) {
    Kind kind = kindOf(exchange);
    Exchange before = lastLong.get(kind);
    long pause = before == null ? -1 : exchange.askedTime() - before.answeredTime();
    if (pause >= 0 && pause < RENEWAL) {
      renewed.add(kind);
    }
    if (exchange.isAnswered() && (before != null || lastLong.size() < MAX_KINDS)) {
      lastLong.put(kind, exchange);
    }
  }

  boolean includes(Exchange exchange) {
    Kind kind = kindOf(exchange);
    return renewed.contains(kind)
        || COMMANDS.matcher(kind.head).find()
        || namesOne(exchange.stack());
  }
}
