package dev.shunt.cli.stat;

import dev.shunt.core.os.OpenFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code /proc} tells this user of the processes that run now. */
final class Processes {
  /**
   * @param program its short name, which anyone may read
   * @param open the names of its descriptors; none if it is another user's
   */
  record Entry(String pid, String parent, String user, String program, Set<String> open) {}

  private final List<Entry> all = new ArrayList<>();

  Processes(Path proc) {
    for (String pid : Objects.requireNonNullElse(proc.toFile().list(), new String[0])) {
      if (Character.isDigit(pid.charAt(0))) {
        add(pid, proc.resolve(pid));
      }
    }
  }

  Optional<Entry> holding(String link) {
    return all.stream().filter(process -> process.open().contains(link)).findFirst();
  }

  /** The one process of an account that runs nothing but it and its own workers. */
  Optional<Entry> aloneUnder(int account) {
    List<Entry> own =
        all.stream()
            .filter(process -> process.user().equals(Integer.toUnsignedString(account)))
            .toList();
    Set<String> pids = own.stream().map(Entry::pid).collect(Collectors.toSet());
    List<Entry> roots = own.stream().filter(process -> !pids.contains(process.parent())).toList();
    return roots.size() == 1 && own.stream().map(Entry::program).distinct().count() == 1
        ? Optional.of(roots.get(0))
        : Optional.empty();
  }

  private void add(String pid, Path folder) {
    Map<String, String> status = new HashMap<>();
    try {
      for (String line :
          Files.readAllLines(folder.resolve("status"), StandardCharsets.ISO_8859_1)) {
        String[] words = line.split("\t", -1);
        status.put(words[0], words.length > 1 ? words[1] : "");
      }
    } catch (IOException endedMeanwhile) {
      return;
    }
    all.add(
        new Entry(
            pid,
            status.getOrDefault("PPid:", ""),
            status.getOrDefault("Uid:", ""),
            status.getOrDefault("Name:", ""),
            Set.copyOf(OpenFiles.of(folder).values())));
  }
}
