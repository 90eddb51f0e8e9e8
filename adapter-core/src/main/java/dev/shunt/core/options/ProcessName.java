package dev.shunt.core.options;

import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** What a process is called in logs, traces and status. */
public final class ProcessName {
  private static final String SLURM_RANK = "SLURM_PROCID";

  /** The innermost launcher first: {@code srun} sets the others for Open MPI's whole node. */
  private static final List<String> RANK_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", SLURM_RANK);

  private static final String PID = "%p";

  private ProcessName() {}

  /** The launcher's rank, else the jar's name, else the main class. */
  static String of(Properties properties, Map<String, String> variables) {
    for (String variable : RANK_VARIABLES) {
      String rank = variables.get(variable);
      if (rank != null
          && !rank.isBlank()
          && (!variable.equals(SLURM_RANK) || isSrunTask(variables))) {
        return "rank-" + rank.strip();
      }
    }
    return mainOf(properties);
  }

  /**
   * A batch script has rank 0 and no step. The shell of {@code salloc} has rank 0 too, and one of
   * the step numbers that Slurm reserves, which lie beyond an int.
   */
  private static boolean isSrunTask(Map<String, String> variables) {
    try {
      return Integer.parseInt(variables.getOrDefault("SLURM_STEP_ID", "").strip()) >= 0;
    } catch (NumberFormatException noStep) {
      return !variables.getOrDefault(SLURM_RANK, "").strip().equals("0");
    }
  }

  /** Puts this process's id in place of {@code %p}. */
  public static String withPid(String text) {
    try {
      return text.contains(PID) ? text.replace(PID, Long.toString(Proc.pid())) : text;
    } catch (IOException noProc) {
      throw new OptionException("cannot fill in " + text + ": " + noProc.getMessage());
    }
  }

  /** The jar's name, else the main class. */
  public static String mainOf(Properties properties) {
    String command = properties.getProperty("sun.java.command", "");
    String classPath = properties.getProperty("java.class.path", "");
    // Under -jar the class path is the jar, which tells where a path with spaces ends.
    boolean runsJar = !classPath.isEmpty() && (command + " ").startsWith(classPath + " ");
    String main = runsJar ? classPath : (command + " ").substring(0, (command + " ").indexOf(' '));
    return main.isEmpty() ? "java" : main.substring(main.lastIndexOf('/') + 1);
  }

  /** Matches a whole name, where {@code *} stands for any text and {@code ?} for one character. */
  public static boolean matches(String glob, String name) {
    int inGlob = 0;
    int inName = 0;
    int star = -1;
    int starMatchedUpTo = 0;
    while (inName < name.length()) {
      char wanted = inGlob < glob.length() ? glob.charAt(inGlob) : '\0';
      if (wanted == '*') {
        star = inGlob++;
        starMatchedUpTo = inName;
      } else if (wanted == '?' || wanted == name.charAt(inName)) {
        inGlob++;
        inName++;
      } else if (star >= 0) {
        inGlob = star + 1;
        inName = ++starMatchedUpTo;
      } else {
        return false;
      }
    }
    return glob.substring(inGlob).replace("*", "").isEmpty();
  }
}
