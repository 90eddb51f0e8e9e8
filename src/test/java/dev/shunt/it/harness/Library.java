package dev.shunt.it.harness;

import dev.shunt.core.options.Option;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The packaged libshunt.so, and the variables that put it under a program. */
public final class Library {
  private static final String BUILT = "preload/target/libshunt.so";

  private Library() {}

  /** Skips the test if the build has left it out; in CI, fails it. */
  public static Path path() {
    if (!Files.exists(Path.of(System.getProperty("it.root", "../.."), BUILT))) {
      throw Tool.lack("libshunt.so was left out, for want of a C compiler");
    }
    return Jars.built(BUILT);
  }

  /** Takes options as they follow an agent's name. */
  public static Map<String, String> variables(Sandbox sandbox, String options) {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put("LD_PRELOAD", path().toString());
    variables.put("SHUNT_SHM_DIR", sandbox.shmDir().toString());
    for (String option : options.isEmpty() ? List.<String>of() : List.of(options.split(","))) {
      String[] parts = option.split("=", 2);
      variables.put(Option.variableOf(parts[0]), parts[1]);
    }
    return variables;
  }

  /** The same as the words to put before a command. */
  public static List<String> under(Sandbox sandbox, String options) {
    List<String> words = new ArrayList<>(List.of("env"));
    variables(sandbox, options).forEach((name, value) -> words.add(name + "=" + value));
    return words;
  }
}
