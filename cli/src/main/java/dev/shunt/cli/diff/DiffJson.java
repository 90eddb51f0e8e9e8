package dev.shunt.cli.diff;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.diff.Comparison;
import dev.shunt.analysis.diff.Difference;
import dev.shunt.analysis.diff.Place;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A comparison, for programs. */
final class DiffJson {
  private DiffJson() {}

  static void write(JsonWriter json, Comparison comparison, List<Difference> listed)
      throws IOException {
    json.beginObject();
    json.name("equal").value(comparison.isEqual());
    json.name("ambiguous").value(comparison.ambiguous());
    write(json.name("first"), comparison.first());
    write(json.name("second"), comparison.second());
    json.name("notes").beginArray();
    for (String note : comparison.notes()) {
      json.value(note);
    }
    json.endArray();
    json.name("differenceCount").value(comparison.differences().size());
    json.name("differences").beginArray();
    for (Difference difference : listed) {
      write(json, difference);
    }
    json.endArray().endObject();
  }

  private static void write(JsonWriter json, Comparison.Totals totals) throws IOException {
    json.beginObject();
    json.name("connections").value(totals.connections());
    json.name("bytes").value(totals.bytes());
    json.name("ringBytes").value(totals.ringBytes());
    json.endObject();
  }

  private static void write(JsonWriter json, Difference difference) throws IOException {
    Direction direction = difference.direction();
    json.beginObject();
    json.name("kind").value(word(difference.kind()));
    json.name("message").value(difference.sentence());
    json.name("direction").value(direction == null ? null : word(direction));
    json.name("ambiguous").value(difference.ambiguous());
    if (difference.kind() == Difference.Kind.BLOCK) {
      json.name("blockLength").value(difference.blockLength());
    }
    write(json.name("first"), difference.first(), difference.kind());
    write(json.name("second"), difference.second(), difference.kind());
    json.endObject();
  }

  private static void write(JsonWriter json, @Nullable Place place, Difference.Kind kind)
      throws IOException {
    if (place == null) {
      json.nullValue();
      return;
    }
    TracedProcess process = place.socket().process();
    TraceRecord call = place.call();
    json.beginObject();
    json.name("process").value(process.name());
    json.name("pid").value(process.pid());
    json.name("connection").value(place.connection().label());
    json.name("time").value(place.time());
    json.name("thread").value(call == null ? null : process.threadName(call.thread));
    json.name("call").value(call == null ? null : DiffText.describe(call));
    if (kind != Difference.Kind.CALLS) {
      json.name("stream").value(place.isSent() ? "sent" : "received");
      json.name("offset").value(place.offset());
      json.name("length").value(place.length());
      json.name("before").value(HexFormat.of().formatHex(place.bytesBefore()));
      json.name("bytes").value(HexFormat.of().formatHex(place.bytesFrom()));
    }
    json.endObject();
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
