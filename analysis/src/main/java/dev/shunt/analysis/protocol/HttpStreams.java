package dev.shunt.analysis.protocol;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What both versions of HTTP say of a request's pace and outcome. */
final class HttpStreams {
  private static final Pattern ENDLESS =
      Pattern.compile("(?i)event-stream|ndjson|stream\\+json|json-seq|x-mixed-replace");
  private static final int FIRST_FAILURE = 400;
  private static final int REQUEST_TIMEOUT = 408;

  private HttpStreams() {}

  /** Whether a content type, given or accepted, is that of a stream of events. */
  static boolean isEndless(@Nullable CharSequence type) {
    return type != null && ENDLESS.matcher(type).find();
  }

  /** A server sends 408 as it closes an idle connection. */
  static void conclude(Exchange exchange, int status) {
    if (status == REQUEST_TIMEOUT) {
      exchange.abandoned("408", true);
    } else {
      exchange.answered(status == 0 ? "" : Integer.toString(status), status >= FIRST_FAILURE);
    }
  }
}
