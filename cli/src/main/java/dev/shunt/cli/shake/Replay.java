package dev.shunt.cli.shake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.analysis.search.Flaw;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Shrinker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The shell line that runs the command under one schedule. */
final class Replay {

  private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

  private Replay() {}

  /**
   * @param flags those of {@code run} that the user gave
   */
  static String line(List<String> flags, Shrinker.Result shrunk, List<String> command)
      throws IOException {
    Schedule schedule = shrunk.failure().schedule();
    Flaw flaw = shrunk.failure().flaw();
    List<String> words = new ArrayList<>(List.of(java(), "-jar", jar()));
    words.addAll(
        flaw == null || flaw.showsByItself() ? List.of("run") : List.of("shake", "--hard"));
    words.addAll(flags);
    words.addAll(List.of("--set", "faults=" + schedule.toPaste()));
    if (!shrunk.pinned()) {
      words.addAll(List.of("--set", "seed=" + schedule.seed()));
    }
    words.add("--");
    words.addAll(command);
    return words.stream().map(Replay::quote).collect(Collectors.joining(" "));
  }

  static String quote(String word) {
    if (PLAIN.matcher(word).matches()) {
      return word;
    }
    if (!UNPRINTABLE.matcher(word).find()) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    StringBuilder quoted = new StringBuilder("$'");
    for (byte next : word.getBytes(UTF_8)) {
      boolean plain = next >= ' ' && next <= '~' && "'\\!".indexOf(next) < 0;
      quoted.append(plain ? Character.toString(next) : String.format("\\%03o", next & 0xFF));
    }
    return quoted.append('\'').toString();
  }

  private static String java() throws IOException {
    Path own = Path.of(System.getProperty("java.home"), "bin", "java");
    Path first =
        Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "java"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(null);
    return first != null && Files.isSameFile(first, own) ? "java" : own.toString();
  }

  private static String jar() {
    return Path.of(System.getProperty("java.class.path")).toAbsolutePath().normalize().toString();
  }
}
