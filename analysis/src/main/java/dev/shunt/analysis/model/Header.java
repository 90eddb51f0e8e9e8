package dev.shunt.analysis.model;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.os.OpenFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A file's first record, which describes its process. */
record Header(TraceRecord record, Map<String, String> properties) {
  static Header of(Path file) throws IOException {
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      TraceRecord record = new TraceRecord();
      if (!reader.next(record) || record.type != RecordType.PROCESS) {
        throw new TraceException(file, "the trace holds no whole record");
      }
      Map<String, String> properties = new HashMap<>();
      for (String line : record.text().lines().toList()) {
        int equals = line.indexOf('=');
        properties.put(line.substring(0, Math.max(0, equals)), line.substring(equals + 1));
      }
      return new Header(record, properties);
    }
  }

  String property(String key) {
    return properties.getOrDefault(key, "");
  }

  long pid() {
    return record.value(Values.PROCESS_PID);
  }

  /** An agent locks its file only at the first call that it records. */
  boolean isOpenInItsProcess(Path file) throws IOException {
    return OpenFiles.of(Long.toString(pid())).containsValue(file.toFile().getCanonicalPath());
  }
}
