package dev.shunt.it.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** An outside program that checks what Shunt has written. */
public record Tool(Path program) {
  /** Skips the test if the program is not on the PATH; in CI, fails it. */
  public static Tool require(String name) {
    String missing = name + " is not on the PATH: install Debian's package " + name;
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .map(Tool::new)
        .orElseThrow(() -> lack(missing));
  }

  /** A system property that names an outside program, which is required in the same way. */
  public static String property(String name) {
    return Optional.ofNullable(System.getProperty(name))
        .orElseThrow(() -> lack("-D" + name + " is not given"));
  }

  static RuntimeException lack(String missing) {
    return "true".equals(System.getenv("CI"))
        ? new IllegalStateException(missing)
        : new TestAbortedException(missing);
  }

  /** Requires success, and returns its standard output. */
  public List<String> run(Sandbox sandbox, List<String> arguments)
      throws IOException, InterruptedException {
    return start(sandbox, arguments).awaitSuccess().stdout();
  }

  /** Starts it away from the user's settings. */
  public Jvm start(Sandbox sandbox, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("HOME", sandbox.workDir().toString());
    builder.environment().remove("XDG_CONFIG_HOME");
    return sandbox.start(builder);
  }
}
