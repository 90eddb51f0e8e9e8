package dev.shunt.core.text;

import java.util.List;

/** Recognises the programs that run tests. Their own connections are not under test. */
public final class BuildTools {
  /** How the names of their jars and main classes begin. */
  private static final List<String> PROCESSES =
      List.of(
          "org.codehaus.plexus.classworlds.launcher.Launcher",
          "org.apache.maven.wrapper.",
          "org.mvndaemon.",
          "org.apache.tools.ant.launch.",
          "org.gradle.launcher.",
          "org.gradle.wrapper.",
          "org.jetbrains.kotlin.daemon.",
          "gradle-wrapper",
          "gradle-launcher",
          "gradle-cli-main",
          "gradle-gradle-cli-main",
          "gradle-daemon-main",
          "maven-wrapper",
          "sbt-launch");

  private static final List<String> PACKAGES =
      List.of(
          "org.gradle.",
          "org.apache.maven.",
          "org.eclipse.aether.",
          "org.mvndaemon.",
          "sbt.",
          "com.intellij.rt.",
          "org.eclipse.jdt.internal.junit",
          "org.jacoco.agent.");

  /** Build tools download through these, and so do applications. */
  private static final List<String> HTTP_CLIENTS = List.of("org.apache.http.", "org.apache.hc.");

  private BuildTools() {}

  public static boolean isProcess(String name) {
    return Frames.startsWithAny(name, PROCESSES);
  }

  /** Whether this stack, in a process of this name, makes a call of a build tool's own. */
  public static boolean isCaller(List<String> stack, String process) {
    for (String frame : stack) {
      if (!Frames.isJdks(frame) && !Frames.startsWithAny(frame, HTTP_CLIENTS)) {
        return Frames.startsWithAny(frame, PACKAGES);
      }
    }
    return isProcess(process);
  }
}
